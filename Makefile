PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
CPP := $(shell find cpp -name '*.cpp' -o -name '*.hpp')
BUILD_INPUTS := pyproject.toml CMakeLists.txt $(CPP)
INSTALL := $(BIN)/python -m pip install --quiet --editable
STRICT := --config-settings=cmake.define.CMAKE_COMPILE_WARNING_AS_ERROR=ON

.PHONY: demo test lint format bench

demo: $(VENV)/demo.installed
	$(BIN)/sygno-fast demo --out demo-output

test: lint
	$(BIN)/pytest

lint: $(VENV)/test.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/clang-format --dry-run --Werror $(CPP)
	$(BIN)/mypy

format: $(VENV)/test.installed
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .
	$(BIN)/clang-format -i $(CPP)

# Left to itself, OpenBLAS picks its fastest kernels for the peers.
bench: $(VENV)/benchmark.installed
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/pytest benchmarks

$(BIN)/python:
	$(PYTHON) -m venv $(VENV)

$(VENV)/demo.installed: $(BUILD_INPUTS) | $(BIN)/python
	$(INSTALL) .
	touch $@

$(VENV)/%.installed: $(BUILD_INPUTS) | $(BIN)/python
	$(INSTALL) '.[$*]' $(STRICT)
	touch $@
