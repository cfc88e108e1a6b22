PYTHON ?= python3
# A folder of real data (docs/data.md) adds the tests and the smoke run that need it.
DATA_DIR ?=

BIN := .venv/bin
INSTALLED := .venv/installed
SMOKE := $(BIN)/python -m ldfa._suite.progress --configfile config/quick.yaml
# Threads that spin while they wait would starve the other worker.
PYTEST := env OMP_WAIT_POLICY=passive OPENBLAS_THREAD_TIMEOUT=4 $(BIN)/pytest --quiet --numprocesses 2 --dist loadgroup
LIBRARY_TESTS := --quiet --numprocesses 2 --dist loadgroup --ignore tests/suite --ignore tests/tool/writing -k "not umap"
# pip would compile these too, and all on one core. A package's templates may fail to, harmlessly.
SELDOM_IMPORTED := /tests/|/transformers/models/|/torch/(_inductor|testing|onnx)/|/mypyc?/
# How requirements.lock marks a pin that only a rival needs, and that many machines have no wheel of.
OPTIONAL := \# if there is a wheel:

.PHONY: kernels pytest smoke install quick test test-fast test-minimum test-latest lint publish publish-run publish-verify example-map lock check-wheels clean

quick: $(INSTALLED)
	@$(SMOKE)
	@echo "Open results/quick/report.html"

install: $(INSTALLED)

$(INSTALLED): requirements.lock pyproject.toml
	@echo "Installing into .venv. On Linux, PyTorch may bring several gigabytes of CUDA libraries."
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --no-compile -r requirements.lock
	@for pin in $$(sed -n 's/^$(OPTIONAL) //p' requirements.lock); do \
		$(BIN)/pip install --quiet --no-deps --only-binary :all: $$pin 2>/dev/null \
		|| echo "Left out $$pin, as pip found no wheel for this machine. Only a rival needs it."; done
	@$(BIN)/pip install --quiet --no-deps -e .
	@$(BIN)/python -m compileall -qq -j0 -x '$(SELDOM_IMPORTED)' .venv/lib ldfa || true
	@touch $@

lint: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/snakefmt --check Snakefile workflow
	$(BIN)/snakemake --lint

# Compiled once, while the linters run, so that the test workers don't each do it.
kernels: $(INSTALLED)
	$(BIN)/python -m ldfa._suite.compiling LDFA FastLDFA

# The smoke runs wait on single jobs at times, so they share the cores with pytest.
test: $(INSTALLED)
	$(MAKE) --jobs 2 kernels lint
	$(MAKE) --jobs 2 pytest smoke

pytest: $(INSTALLED)
	LDFA_DATA_DIR="$(DATA_DIR)" $(PYTEST)

smoke: $(INSTALLED)
	$(SMOKE) tests/suite/smoke.yaml
ifneq ($(DATA_DIR),)
	$(SMOKE) config/quick-real.yaml tests/suite/real-smoke.yaml --config data_dir="$(DATA_DIR)" -- fig13 fig14 fig21 frey
endif

test-fast: $(INSTALLED)
	$(PYTEST) -m "not slow"

# The library's tests, with each dependency at the lowest version that pyproject.toml allows.
test-minimum:
	$(PYTHON) -m venv build/minimum
	sed -n '/^dependencies/,/^]/s/ *"\(.*\)>=\(.*\)",/\1==\2/p' pyproject.toml > build/minimum/pins.txt
	build/minimum/bin/pip install --quiet -r build/minimum/pins.txt hypothesis pytest pytest-xdist $$(grep ^torch== requirements.lock)
	build/minimum/bin/pip install --quiet --no-deps -e .
	NUMBA_CACHE_DIR="$(CURDIR)"/build/minimum/kernels build/minimum/bin/pytest $(LIBRARY_TESTS)

# The same, at the newest versions that pip resolves. anndata comes later, as it may hold pandas back.
test-latest: export NUMBA_CACHE_DIR := $(CURDIR)/build/latest/kernels
test-latest:
	$(PYTHON) -m venv --clear build/latest
	build/latest/bin/pip install --quiet -e ".[batches,photos,tables]" hypothesis pytest pytest-xdist $$(grep ^torch== requirements.lock)
	build/latest/bin/pytest $(LIBRARY_TESTS)
	build/latest/bin/pip install --quiet -e ".[cells]"
	build/latest/bin/pytest $(LIBRARY_TESTS) -k "cells or h5ad or gene"

publish: $(INSTALLED)
	$(if $(TARGET),,$(error Name one figure, as in `make publish TARGET=fig13`))
	$(BIN)/snakemake publish --configfile config/stand-ins.yaml $(CONFIG) --config only="$(TARGET)" \
		reuse=published $(if $(RECOMPUTE),recompute="$(RECOMPUTE)") data_dir="$(or $(DATA_DIR),data)"
	$(BIN)/snakemake redraw

publish-run: $(INSTALLED)
	$(BIN)/snakemake publish_run --configfile config/stand-ins.yaml
	$(BIN)/snakemake redraw

publish-verify: $(INSTALLED)
	$(BIN)/snakemake verify --configfile config/stand-ins.yaml --config $(if $(TARGET),only="$(TARGET)") \
		data_dir="$(or $(DATA_DIR),data)"
	$(BIN)/snakemake publish_verify --configfile config/stand-ins.yaml
	$(BIN)/snakemake redraw

# The README's picture: scikit-learn's wines as the command draws them, stored with a palette.
example-map: $(INSTALLED)
	mkdir -p build/example
	$(BIN)/python -c "from sklearn.datasets import load_wine; \
		load_wine(as_frame=True).data.to_csv('build/example/wines.csv', index=False)"
	$(BIN)/ldfa embed build/example/wines.csv -o build/example/map.csv --clusters --plot build/example/map.png
	$(BIN)/python -c "from PIL import Image; \
		Image.open('build/example/map.png').convert('RGB').quantize().save('docs/example-map.png', optimize=True)"

# Pins what .venv holds, on x86-64 Linux. A local tag such as +cpu is dropped, so that any build will do.
# Later releases of Faiss have no wheel for macOS 14, and those of Soup Sieve refuse Debian 12's Python.
lock:
	$(BIN)/pip freeze --exclude-editable | sed -e 's/+.*//' \
		-e 's/^faiss-cpu==.*/&; sys_platform != "darwin"\nfaiss-cpu==1.15.1; sys_platform == "darwin"/' \
		-e 's/^openTSNE==.*/&; platform_machine != "aarch64"/' \
		-e 's/^rinnd==/$(OPTIONAL) &/' \
		-e 's/^soupsieve==.*/&; python_full_version >= "3.11.5"\nsoupsieve==2.10; python_full_version < "3.11.5"/' \
		> requirements.lock

# An older pip would download every wheel, even in a dry run.
check-wheels:
	$(PYTHON) -m venv build/wheels
	build/wheels/bin/pip install --quiet "pip>=25.3" packaging
	build/wheels/bin/python tests/check_wheels.py requirements.lock

clean:
	rm -rf results/quick results/quick-real figures/quick figures/quick-real
