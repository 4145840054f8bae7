# Each target installs what it needs into .venvs/. Without make: python tools/tasks.py TARGET
#
#   make demo    bake the sample into out/, with a video, and build the zip
#   make zip     build dist/offbook-<version>.zip
#   make test    run the tests on every supported Blender
#   make lint    run ruff, mypy and import-linter
#   make bench   run the longest tests, and every script in benchmarks/
#
# One Blender, some tests: make test ARGS="--blender 4.5 -k routes"

PYTHON ?= python3

.PHONY: demo zip test lint bench
demo zip test lint bench:
	@$(PYTHON) tools/tasks.py $@ $(ARGS)
