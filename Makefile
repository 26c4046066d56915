PYTHON ?= python3
BIN := .venv/bin

.PHONY: example examples test sweep golden checkers lint speed calibration lock

example: .venv/runtime
	$(BIN)/rocreport build --config examples/fraud/rocreport.toml -o report.html -o report.pdf

# Rebuilds every example in its own folder, and the pictures in the README and the guide (needs pdftoppm).
examples: .venv/runtime
	for config in examples/*/rocreport.toml; do $(BIN)/rocreport build --config $$config || exit; done
	pdftoppm -png -r 90 -singlefile examples/fraud/report.pdf docs/page-one
	$(BIN)/python docs/pictures.py

test: .venv/dev
	$(BIN)/pytest -n auto --dist loadgroup

# Many more random set-ups than the tests run. For other seeds: make sweep SWEEP="--first 500".
sweep: .venv/dev
	PYTHONPATH=tests $(BIN)/python tests/sweep/run.py $(SWEEP)

# Rewrites what the tests compare against, after a deliberate change. Review it with git diff.
golden: .venv/dev
	PYTHONPATH=tests $(BIN)/python tests/golden/views.py
	$(BIN)/python tests/interface/pinned.py
	PYTHONPATH=tests $(BIN)/python tests/golden/released_pages.py

# veraPDF, Firefox, axe-core and PySpark, which some tests use. Needs micromamba and npm.
checkers: .venv/runtime
	micromamba create -q -y -p $(CURDIR)/build/verapdf -c conda-forge verapdf=1.31.79
	micromamba create -q -y -p $(CURDIR)/build/firefox -c conda-forge firefox=157.0 geckodriver=0.37.1
	$(BIN)/pip install -q --upgrade --target build/spark -r tests/warehouse/requirements.txt
	npm install --silent --no-save --prefix build axe-core@4.14.1

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

speed: .venv/dev
	$(BIN)/python benchmarks/speed/run.py
	$(BIN)/python benchmarks/speed/members.py

calibration: .venv/runtime
	$(BIN)/python benchmarks/decisions.py
	$(BIN)/python benchmarks/picks.py
	$(BIN)/python benchmarks/limits.py
	$(BIN)/python benchmarks/champion.py
	$(BIN)/python benchmarks/overviews.py
	$(BIN)/python benchmarks/calibration.py
	$(BIN)/python benchmarks/amounts.py

# Needs uv.
lock:
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		--extra dev pyproject.toml -o requirements-dev.lock
	uv pip compile -q --universal --python-version 3.11 --no-header --no-annotate \
		-c requirements-dev.lock pyproject.toml -o requirements.lock

.venv/runtime: requirements.lock pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.lock
	$(BIN)/pip install -q --no-deps -e .
	touch $@

.venv/dev: requirements-dev.lock .venv/runtime
	$(BIN)/pip install -q -r requirements-dev.lock
	touch $@
