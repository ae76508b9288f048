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
# no wheel for macOS or Arm. The headless OpenCV goes in last, over the build that needs libGL.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	grep -v '^mmaction2' constraints.txt > .venv/requirements.txt
	$(PIP) --requirement .venv/requirements.txt
	$(PIP) mmaction2 --editable . --no-deps
	$(PIP) opencv-contrib-python-headless --force-reinstall --no-deps
	touch $@
