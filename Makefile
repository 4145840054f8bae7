# Each target installs what it needs into .venvs/. Without make: python tools/tasks.py TARGET
#
#   make demo     bake the sample into out/, with a video, and build the zip
#   make zip      build dist/offbook-<version>.zip
#   make test     run the tests on every supported Blender
#   make lint     run ruff, mypy and import-linter
#   make bench    run every script in benchmarks/
#   make windows  bake the samples under Wine, and compare with Linux; needs wine and micromamba
#
# One Blender, some tests: make test ARGS="--blender 4.5 -k routes"

PYTHON ?= python3

.PHONY: demo zip test lint bench windows
demo zip test lint bench windows:
	@$(PYTHON) tools/tasks.py $@ $(ARGS)
