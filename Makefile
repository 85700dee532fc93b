GO_BUILD := CGO_ENABLED=0 go build -trimpath -ldflags='-s -w'
FUNCTION_BUILD := $(GO_BUILD) -tags lambda.norpc
FUNCTIONS := mcp admin unpublish
# The race detector needs a C compiler, so it is on only where there is one.
RACE ?= $(if $(filter 1,$(shell go env CGO_ENABLED)),-race)

.PHONY: run build command install test lint tools bench fuzz arm64 clean \
	build-McpFunction build-AdminFunction build-UnpublishFunction

run: command
	bin/toolgate serve --demo $(ARGS)

command:
	$(GO_BUILD) -o bin/toolgate ./infra/toolgate

build: command
	$(foreach f,$(FUNCTIONS),$(FUNCTION_BUILD) -o bin/$(f)/bootstrap ./functions/$(f) &&) true

install:
	CGO_ENABLED=0 go install -trimpath ./infra/toolgate
	@echo "Installed toolgate in $(or $(shell go env GOBIN),$(shell go env GOPATH)/bin); that folder must be on your PATH."

test:
	go test $(RACE) -timeout 30m ./...
	@go run ./infra/tools/missing

lint:
	go build ./...
	go vet ./...
	.tools/bin/golangci-lint run ./...
	.tools/conda/bin/python -c 'from cfnlint.runner import main; main()' template.yaml

tools:
	bash infra/tools/install.sh

bench: build
	bash infra/tools/install.sh peer
	go run ./infra/bench $(ARGS)
	go test -run '^$$' -bench . -benchtime 3x ./internal/authoring/openapi

FUZZTIME ?= 2m
# Shrinking is capped: on an input as large as a service file it would take the whole run.
FUZZ = go test -run '^$$' -fuzztime $(FUZZTIME) -fuzzminimizetime 20x -fuzz
fuzz:
	$(FUZZ) FuzzServiceFile ./internal/authoring/docfile
	$(FUZZ) FuzzBuild ./internal/call/request
	$(FUZZ) FuzzFields ./internal/call/result
	$(FUZZ) FuzzCursor ./internal/entry/adminapi

# `sam build` calls these, with ARTIFACTS_DIR set.
build-McpFunction:
	GOOS=linux GOARCH=arm64 $(FUNCTION_BUILD) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/mcp

build-AdminFunction:
	GOOS=linux GOARCH=arm64 $(FUNCTION_BUILD) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/admin

build-UnpublishFunction:
	GOOS=linux GOARCH=arm64 $(FUNCTION_BUILD) -o "$(ARTIFACTS_DIR)/bootstrap" ./functions/unpublish

arm64:
	$(foreach f,Mcp Admin Unpublish,$(MAKE) build-$(f)Function ARTIFACTS_DIR=bin/arm64/$(f) &&) true

clean:
	rm -rf bin .aws-sam
