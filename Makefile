# One set of compiler flags everywhere, so that every target shares Go's build cache.
export CGO_ENABLED := 0

GOLANGCI_LINT ?= golangci-lint
PLATFORMS ?= darwin/arm64 windows/amd64

.PHONY: build install test lint cross clean

build:
	go build -o bin/ ./git-ctx ./mcp-ctx

install:
	go install ./git-ctx ./mcp-ctx

test:
	go test ./...

lint:
	$(GOLANGCI_LINT) run

cross:
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} go build ./git-ctx ./mcp-ctx || exit; \
	done

.PHONY: eval-anchors
eval-anchors:
	go run ./scripts/eval-anchors -repo "$(or $(REPO),.)" $(if $(FROM),-from "$(FROM)")

clean:
	rm -rf bin dist
