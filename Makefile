PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check -c constraints.txt

# .venv is kept only if it was finished, in this folder, on a Python that still runs and is the
# one named, if one is. Its scripts hold the folder's full path, so a move or a copy spoils them.
IDENTITY := -c 'import sys; print(sys.base_prefix, sys.version)' 2>/dev/null
WANTED := $(if $(filter file,$(origin PYTHON)),$(BIN)/python,$(PYTHON))
REBUILD := $(shell test -e .venv/course.installed \
	&& grep -qF " $$(pwd -P)/.venv" .venv/pyvenv.cfg \
	&& present=$$($(BIN)/python $(IDENTITY)) && test "$$present" = "$$($(WANTED) $(IDENTITY))" \
	|| echo new-venv)

.PHONY: help lab demo setup quick test lint notebooks site bench pins new-venv
.DELETE_ON_ERROR:

help: ## list these commands
	@awk -F ':.*## ' '/^[a-z]+:.*## / {printf "make %-10s %s\n", $$1, $$2}' Makefile

lab: setup ## open your own copy of the course in JupyterLab
	@$(BIN)/labkit start

demo: setup ## open the lecture view (LAB=06 for one lab)
	@$(BIN)/labkit demo $(LAB)

setup: .venv/course.installed ## install the course into .venv

quick: .venv/test.installed ## ruff, and the tests that are not marked slow
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadscope -m "not slow" tests

test: lint ## lint, types, unit tests and nbval
	$(BIN)/pytest -q -n auto --maxprocesses 4 --dist loadscope

lint: .venv/test.installed ## ruff and mypy alone
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy

notebooks: setup ## run the worked notebooks and store their outputs (LAB=06 for one lab)
	$(BIN)/python -m labkit.course.refresh $(LAB)

site: setup ## build the worked course as static HTML in site/
	$(BIN)/python -m labkit.course.site site

bench: .venv/bench.installed ## time labkit beside its peers (ONLY=knn for one topic)
	env -u OPENBLAS_CORETYPE -u OPENBLAS_L2_SIZE $(BIN)/python -m benchmarks $(ONLY)

# TensorFlow holds h5py to one minor release, which differs by Python, so no one pin would fit.
pins: ## rewrite constraints.txt, and prove that it installs on every platform (needs uv)
	uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 \
		--no-header --no-annotate --no-emit-package h5py --output-file constraints.txt
	bash .ci/prove-pins

new-venv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || { \
		echo "labkit needs Python 3.11 or newer, but $(PYTHON) is $$($(PYTHON) -V 2>&1)."; \
		echo "Install a newer Python and name it, as in: make lab PYTHON=python3.12"; exit 1; }
	$(PYTHON) -m venv --clear .venv

.venv/course.installed: pyproject.toml constraints.txt $(REBUILD)
	@echo "Installing the course into .venv. This happens once and takes a few minutes."
	@$(INSTALL) -e .
	@touch $@

.venv/%.installed: .venv/course.installed
	@echo "Installing the $* tools into .venv."
	@$(INSTALL) -e '.[$*]'
	@touch $@
