# Go's own record of the commit can be turned off, and is only the tag on a tagged commit.
COMMIT := $(shell git --git-dir=.git describe --tags --match 'v[0-9]*' --always --long --dirty --abbrev=12 2>/dev/null)
STAMP := -X toolgate/internal/base/release.commit=$(COMMIT)
GO_BUILD := CGO_ENABLED=0 go build -trimpath -ldflags='-s -w $(STAMP)'
FUNCTION_BUILD := $(GO_BUILD) -tags lambda.norpc
FUNCTIONS := mcp admin unpublish
# Without RACE=-race, tests compile as the binaries do, so the two share Go's build cache.
# `make lint` does the vetting.
PLAIN_TEST := go test -trimpath -vet=off
GO_TEST = CGO_ENABLED=$(if $(RACE),1,0) $(PLAIN_TEST) $(RACE)
TOOLS = $(shell bash infra/tools/dir.sh)

.PHONY: run build command install test test-all lint tools bench fuzz arm64 clean \
	build-McpFunction build-AdminFunction build-UnpublishFunction

run: command
	bin/toolgate serve --demo $(ARGS)

command:
	$(GO_BUILD) -o bin/toolgate ./infra/toolgate

build: command
	$(foreach f,$(FUNCTIONS),$(FUNCTION_BUILD) -o bin/$(f)/bootstrap ./functions/$(f) &&) true

install:
	CGO_ENABLED=0 go install -trimpath -ldflags='$(STAMP)' ./infra/toolgate
	@echo "Installed toolgate in $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin); that folder must be on your PATH."

# The quick tests, which need only Go.
test:
	$(GO_TEST) ./...

# Every test, also those behind the slow tag, some of which need `make tools`. The race detector
# needs a C compiler, so it is on only where there is one. RACE= turns it off. It changes what a
# program allocates, so the tests of memory are built only without it, and get a run of their own.
test-all: RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)
test-all:
	$(GO_TEST) -tags slow -timeout 30m ./...
	$(if $(RACE),CGO_ENABLED=0 $(PLAIN_TEST) -tags slow -run '^TestMemory' ./internal/call/...)
	@CGO_ENABLED=0 go run -trimpath ./infra/tools/missing

# Each check runs with and without the slow tag, since code can be broken or unused in only one.
lint:
	go build ./...
	go build -tags slow ./...
	go vet ./...
	go vet -tags slow ./...
	"$(TOOLS)/bin/golangci-lint" run ./...
	"$(TOOLS)/bin/golangci-lint" run --build-tags slow ./...
	"$(TOOLS)/conda/bin/python" -c 'from cfnlint.runner import main; main()' template.yaml

tools:
	bash infra/tools/install.sh
	bash infra/tools/released.sh

bench: build
	bash infra/tools/install.sh peer
	go run ./infra/bench $(ARGS)
	go test -tags slow -run '^$$' -bench . -benchtime 3x ./internal/authoring/openapi

FUZZTIME ?= 2m
# Shrinking is capped: on an input as large as a service file it would take the whole run.
FUZZ = go test -run '^$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -fuzz
fuzz:
	$(FUZZ) FuzzServiceFile ./internal/authoring/docfile
	$(FUZZ) FuzzBuild ./internal/call/request
	$(FUZZ) FuzzFields ./internal/call/result
	$(FUZZ) FuzzCursor ./internal/entry/admin/listquery

# LAMBDA_ARCH must equal the template's parameter Architecture, which SAM does not pass on to make.
LAMBDA_ARCH ?= arm64
GOARCH_OF_arm64 := arm64
GOARCH_OF_x86_64 := amd64
LAMBDA_GOARCH = $(or $(GOARCH_OF_$(LAMBDA_ARCH)),$(error LAMBDA_ARCH must be arm64 or x86_64))

# `sam build` calls these, with ARTIFACTS_DIR set.
build-McpFunction:
	GOOS=linux GOARCH=$(LAMBDA_GOARCH) $(FUNCTION_BUILD) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/mcp

build-AdminFunction:
	GOOS=linux GOARCH=$(LAMBDA_GOARCH) $(FUNCTION_BUILD) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/admin

build-UnpublishFunction:
	GOOS=linux GOARCH=$(LAMBDA_GOARCH) $(FUNCTION_BUILD) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/unpublish

arm64:
	$(foreach f,Mcp Admin Unpublish,$(MAKE) build-$(f)Function LAMBDA_ARCH=arm64 ARTIFACTS_DIR=bin/arm64/$(f) &&) true

clean:
	rm -rf bin .aws-sam
