PYTHON ?= python3

GOLANGCI := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
TORCH := torch==2.16.0

BUILD := $(CURDIR)/build
VENV := $(BUILD)/venv
LINTER := $(BUILD)/bin/golangci-lint
MODULES := examples/nn e2e/fixture
PYTHON_INCLUDE = $(shell $(VENV)/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')

export PATH := $(VENV)/bin:$(PATH)
export PYTHONPATH := $(BUILD)/python

.PHONY: demo test test-slow lint bench generate clean $(MODULES)

demo: examples/nn
	cd examples/nn && go run ./cmd/demo && python demo.py

test: $(MODULES)
	go test -count=1 ./...
	go test -race ./runtime/...
	for module in $(MODULES); do (cd $$module && go test -race ./...) || exit; done
	pytest -q $(MODULES:%=%/tests)

test-slow: $(VENV)/ready
	go test -count=1 -tags slow -timeout 30m -run Corpus ./e2e

lint: $(LINTER) e2e/fixture
	cd examples/nn && go tool opgen generate --check && go generate
	CGO_ENABLED=0 go build -o /dev/null ./cmd/opgen ./runtime
	for module in . $(MODULES); do (cd $$module && go mod tidy -diff && \
		CGO_CPPFLAGS=-I$(PYTHON_INCLUDE) $(LINTER) run) || exit; done
	.ci/check-c $(PYTHON_INCLUDE)
	.ci/check-glue
	ruff check . e2e/fixture/python
	ruff format --check .
	mypy --strict examples/nn/python/nn_ops examples/nn/*.py e2e/fixture/python/fixture bench

bench: examples/nn $(VENV)/torch
	go build -o $(BUILD)/bin/opgen ./cmd/opgen
	python bench/bench.py --opgen $(BUILD)/bin/opgen

generate: $(VENV)/ready
	PYTHON=python go generate ./pybridge
	cd examples/nn && go generate

clean:
	rm -rf $(BUILD)

$(MODULES): $(VENV)/ready
	cd $@ && go generate && go tool opgen build --python $(VENV)/bin/python --dest $(PYTHONPATH)

$(VENV)/ready: requirements.txt
	test -d $(VENV) || $(PYTHON) -m venv $(VENV)
	$(VENV)/bin/pip install --quiet -r requirements.txt
	touch $@

$(VENV)/torch: $(VENV)/ready
	$(VENV)/bin/pip install --quiet $(TORCH)
	touch $@

$(LINTER):
	GOBIN=$(@D) go install $(GOLANGCI)
