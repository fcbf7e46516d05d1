PYTHON ?= python3
FUZZ_TIME ?= 1m
SLOW ?= Corpus|Devices|Frameworks|Shipping|Random|Sanitizers

GOLANGCI := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0
TORCH := torch==2.16.0
TVM_FFI := apache-tvm-ffi==0.1.16
mindspore := mindspore==2.7.0
paddle := paddlepaddle==3.3.1 setuptools
CUDA := $(foreach part,cuda-nvcc cuda-runtime cuda-crt cuda-cccl nvvm,nvidia-$(part)==13.2.86)

BUILD := $(CURDIR)/build
VENV := $(BUILD)/venv
CUDA_BIN := $(BUILD)/cuda/nvidia/cu13/bin
LINTER := $(BUILD)/bin/golangci-lint
MODULES := examples/nn examples/llm e2e/fixture
EMBEDDING = eval "$$(go tool opgen env --python $(VENV)/bin/python)"
PYTHON_INCLUDE = $(shell $(VENV)/bin/python -c 'import sysconfig; print(sysconfig.get_path("include"))')

export PATH := $(VENV)/bin:$(PATH)
export PYTHONPATH := $(BUILD)/python

.PHONY: demo embed test test-slow fuzz lint bench gpu-pack generate clean $(MODULES)

demo: examples/nn
	cd examples/nn && go run ./cmd/demo && python demo.py

embed: examples/nn
	cd examples/embed && go generate && $(EMBEDDING) && go run ./cmd/embed

test: $(MODULES) embed
	go test -count=1 ./...
	go test -race ./runtime/...
	for module in $(MODULES); do (cd $$module && go test -race ./...) || exit; done
	cd examples/embed && $(EMBEDDING) && go test -count=1 -race ./...
	for tests in $(MODULES:%=%/tests) examples/nn/device_tests; do pytest -q $$tests || exit; done

test-slow: examples/nn $(VENV)/torch $(BUILD)/mindspore-venv/ready $(BUILD)/paddle-venv/ready $(CUDA_BIN)/nvcc \
		$(BUILD)/python3.11/bin/python $(BUILD)/python3.13/bin/python
	pytest -q examples/nn/torch_tests
	MINDSPORE_PYTHON=$(BUILD)/mindspore-venv/bin/python PADDLE_PYTHON=$(BUILD)/paddle-venv/bin/python \
		CP311_PYTHON=$(BUILD)/python3.11/bin/python CP313_PYTHON=$(BUILD)/python3.13/bin/python \
		TORCH_PYTHON=$(VENV)/bin/python REAL_NVCC=$(CUDA_BIN)/nvcc \
		go test -count=1 -tags slow -timeout 45m -v -run '$(SLOW)' ./e2e

# The tests run each fuzzer's seeds. This looks for new inputs.
fuzz:
	grep -r --include=fuzz_test.go -o '^func Fuzz\w*' emit opgen project | while IFS=': ' read -r file _ name; do \
		go test ./$$(dirname $$file) -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZ_TIME) || exit; done

lint: $(LINTER) examples/llm e2e/fixture
	cd examples/nn && go tool opgen generate --check && go generate
	cd examples/embed && go tool opgen generate --check
	for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$$os go build -o /dev/null ./cmd/opgen ./runtime || exit; done
	for module in . $(MODULES) examples/embed; do (cd $$module && go mod tidy -diff && \
		CGO_CPPFLAGS=-I$(PYTHON_INCLUDE) $(LINTER) run) || exit; done
	.ci/check-c $(PYTHON_INCLUDE)
	.ci/check-glue
	ruff check . e2e/fixture/python
	ruff format --check .
	mypy --strict examples/nn/python/nn_ops examples/nn/*.py e2e/fixture/python/fixture bench
	mypy --strict frameworks/build.py && mypy --strict --explicit-package-bases frameworks/python
	MYPYPATH=examples/nn/python mypy --strict examples/embed/python/smooth_ops examples/embed/*.py

bench: examples/nn $(VENV)/torch
	pip install --quiet $(TVM_FFI)
	go build -o $(BUILD)/bin/opgen ./cmd/opgen
	python bench/bench.py --opgen $(BUILD)/bin/opgen

# PYTHON must be of the GPU machine's version.
gpu-pack:
	bench/gpu/pack $(PYTHON) $(BUILD)/gpu-pack.tar.gz

generate: $(VENV)/ready $(CUDA_BIN)/nvcc
	PATH=$(CUDA_BIN):$$PATH go generate ./runtime/cuda
	PYTHON=python go generate ./pybridge
	cd examples/nn && go generate
	cd examples/embed && go generate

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

# The other frameworks each have a venv of their own. MindSpore needs NumPy 1.
$(BUILD)/%-venv/ready: requirements.txt
	test -d $(@D) || $(PYTHON) -m venv $(@D)
	$(@D)/bin/pip install --quiet $($*) $$(grep '^pytest==' $<)
	touch $@

# Wheels are tested on these. Each is the machine's own, pyenv's, or else conda-forge's.
$(BUILD)/python%/bin/python:
	PYENV_VERSION=$* python$* -m venv $(BUILD)/python$* || micromamba create --yes --quiet -p $(BUILD)/python$* -c conda-forge python=$*

$(CUDA_BIN)/nvcc: | $(VENV)/ready
	$(VENV)/bin/pip install --quiet --target $(BUILD)/cuda $(CUDA)

$(LINTER):
	GOBIN=$(@D) go install $(GOLANGCI)
