# Each target sets up what it needs in .venv, at the versions in constraints.txt.

# The first Python on PATH that is new enough; `make PYTHON=...` chooses another.
PYTHON ?= $(shell for name in python3 python3.14 python3.13 python3.12 python3.11; do \
	$$name -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$name && break; done)
RUN := .venv/bin/python -m
INSTALL := $(RUN) pip install --quiet --disable-pip-version-check --constraint constraints.txt

# Every job starts a Python, and starts it twice as fast from bytecode.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test lint pins

demo: .venv/installed
	@$(RUN) siftlab run --quiet rules host

test: .venv/installed-test
	$(RUN) pytest --numprocesses logical --maxprocesses 4 --dist loadfile

lint: .venv/installed-lint
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy
	$(RUN) snakefmt --check Snakefile workflow .ci
	$(RUN) snakemake --lint

# Needs uv. Keeps the pins that still fit pyproject.toml; delete the file to renew them all.
pins:
	uv pip compile pyproject.toml --quiet --universal --python-version 3.11 --no-annotate \
		--extra test --extra lint --extra slurm \
		--custom-compile-command "make pins" --output-file constraints.txt

.venv/created:
	$(if $(PYTHON),"$(PYTHON)",$(error Python 3.11 or newer was not found)) -m venv .venv
	@touch $@

.venv/installed: pyproject.toml constraints.txt | .venv/created
	$(INSTALL) --editable .
	@touch $@

.venv/installed-%: pyproject.toml constraints.txt | .venv/created
	$(INSTALL) --editable '.[$*]'
	@touch .venv/installed $@
