PYTHON ?= python3
DEVICE ?= cuda
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt
POSE_MODELS := .venv/pose_models
MEDIAPIPE := mediapipe==0.10.21

.PHONY: demo gpu-check test lint install mediapipe

demo: install
	$(BIN)/python tools/demo.py

gpu-check: install
	$(BIN)/python tools/gpu_check.py --device $(DEVICE)

test: lint $(POSE_MODELS)
	MMTENNIS_POSE_MODELS=$(CURDIR)/$(POSE_MODELS) $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: .venv/installed

# mmaction2 goes in without its dependencies: one is decord, which mmtennis does not use and has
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

# The tests take the two pose networks out of Google's wheel, which is not installed. The files are
# the same on every platform, and mmtennis checks their SHA-256.
$(POSE_MODELS): | .venv/installed
	$(BIN)/python -m pip download --quiet --no-deps $(MEDIAPIPE) --dest $@.wheel \
		--platform manylinux_2_28_x86_64 --python-version 3.11 --only-binary :all:
	$(BIN)/python -m zipfile --extract $@.wheel/*.whl $@.wheel
	mkdir -p $@.wheel/networks
	cd $@.wheel/mediapipe/modules && mv */pose_detection.tflite */pose_landmark_full.tflite ../../networks
	mv $@.wheel/networks $@ && rm -r $@.wheel

# The peer in the video benchmark. It needs NumPy 1, and so an environment of its own.
mediapipe:
	$(PYTHON) -m venv .venv/mediapipe
	.venv/mediapipe/bin/python -m pip install --quiet --no-deps $(MEDIAPIPE)
	.venv/mediapipe/bin/python -m pip install --quiet 'numpy<2' 'protobuf<5' absl-py attrs matplotlib \
		'opencv-contrib-python-headless<4.12'
