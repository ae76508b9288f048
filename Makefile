PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint install

demo: install
	$(BIN)/python tools/demo.py

test: lint
	$(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: .venv/installed

# mmaction2 goes in without its dependencies: one is decord, which only video needs and which has
# no wheel for macOS or Arm. So does openmim, one of whose dependencies pins setuptools 60. The
# editable install is a plain path, which lets mim's links lie beside it. The headless OpenCV goes
# in last, over the build that needs libGL.
.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 14) else \
		"error: this needs Python 3.11 to 3.13. Name one: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv
	grep -Ev '^(mmaction2|openmim)' constraints.txt > .venv/requirements.txt
	$(PIP) --requirement .venv/requirements.txt
	$(PIP) mmaction2 openmim --no-deps
	$(PIP) --editable . --no-deps --config-settings editable_mode=compat
	$(BIN)/python tools/link_for_mim.py
	$(PIP) opencv-contrib-python-headless --force-reinstall --no-deps
	touch $@
