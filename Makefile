# One set of compiler flags everywhere, so that every target shares Go's build cache.
export CGO_ENABLED := 0

# Never the linter on PATH: one built with an older Go cannot read this one's library.
LINT_VERSION := 2.16.0
CI_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/git-ctx-ci
LINT_DIR := $(CI_TOOLS)/lint/bin
PLATFORMS ?= darwin/arm64 windows/amd64

PREFIX ?= $(HOME)/.local
# A shell such as zsh hands over PREFIX=~/x with its tilde.
override PREFIX := $(if $(filter ~/%,$(firstword $(PREFIX))),$(HOME)$(patsubst ~%,%,$(PREFIX)),$(PREFIX))

MANUAL := share/man/man1/git-ctx.1
BASH_COMPLETION := share/bash-completion/completions/git-ctx
ZSH_COMPLETION := share/zsh/site-functions/_git-ctx
FISH_COMPLETION := share/fish/vendor_conf.d/git-ctx.fish
COMPLETIONS := $(BASH_COMPLETION) $(ZSH_COMPLETION) $(FISH_COMPLETION)

## Build and install, with Go 1.27 or later
.PHONY: build completions install uninstall archives clean

build:
	go build -o bin/ ./git-ctx ./mcp-ctx

completions: build
	mkdir -p $(addprefix bin/,$(dir $(COMPLETIONS)))
	bin/git-ctx completion bash >bin/$(BASH_COMPLETION)
	bin/git-ctx completion zsh >bin/$(ZSH_COMPLETION)
	bin/git-ctx completion fish >bin/$(FISH_COMPLETION)

install: completions
	mkdir -p $(foreach dir,bin $(dir $(MANUAL) $(COMPLETIONS)),"$(DESTDIR)$(PREFIX)/$(dir)")
	install -m 755 bin/git-ctx bin/mcp-ctx "$(DESTDIR)$(PREFIX)/bin"
	install -m 644 docs/man/git-ctx.1 "$(DESTDIR)$(PREFIX)/$(MANUAL)"
	for file in $(COMPLETIONS); do install -m 644 bin/$$file "$(DESTDIR)$(PREFIX)/$$file" || exit; done
	@command -v git-ctx >/dev/null || echo "Now add $(PREFIX)/bin to your PATH."

uninstall:
	rm -f $(foreach file,bin/git-ctx bin/mcp-ctx $(MANUAL) $(COMPLETIONS),"$(DESTDIR)$(PREFIX)/$(file)")

archives:
	goreleaser release --snapshot --clean

clean:
	rm -rf bin dist

## Try it
.PHONY: demo

# KEEP=1 keeps the demo's clones.
demo: build
	@go run ./scripts/demo -bin bin $(if $(KEEP),-keep)

## Test
.PHONY: test test-mcp-ts test-web test-remotes test-hosts test-long

test:
	go test ./...

# Needs Node.js 26 or later.
test-mcp-ts: build
	cd tests/mcp-ts && npm ci --ignore-scripts --no-audit --no-fund && node --test loop.test.js

# Needs Chromium.
test-web: build
	CTX_TEST_BIN="$(CURDIR)/bin" go test -count=1 -tags browser -run '^TestBrowser' ./tests

# Needs OpenSSH's server, and Gitea on PATH or in GITEA.
test-remotes:
	go test -count=1 -tags remotes -run '^Test(RemoteOverSSH|RemoteOnGitea|CommitsAreSigned)' ./tests

# The real agent programs, from npm. Needs Linux and Node.js 26. Too large for CI.
test-hosts: build
	CTX_TEST_BIN="$(CURDIR)/bin" go test -count=1 -timeout 30m -tags hosts ./tests/hosts $(FLAGS)

test-long:
	CTX_SEQUENCES=2000 CTX_KILLS=500 CTX_CLIENTS=32 go test ./tests -count=1 -timeout 2h -run 'RandomTeam|Killed|Simultaneous'
	CTX_TEST_RACE=1 go test ./tests -count=5 -run OneStore

## Check the code and the generated reference
.PHONY: vet linter lint cross docs docs-check

# With the tags of the tests that `make test` leaves out.
vet:
	go vet -tags browser,docs,hosts,remotes ./...

linter:
	@test "$$("$(LINT_DIR)/golangci-lint" version --short 2>/dev/null)" = $(LINT_VERSION) || \
		GOBIN="$(LINT_DIR)" go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)

lint: linter
	"$(LINT_DIR)/golangci-lint" run

# Nothing is kept, so the time to optimise is saved.
cross:
	for platform in $(PLATFORMS); do \
		GOOS=$${platform%/*} GOARCH=$${platform#*/} go build -gcflags='all=-N -l -dwarf=false' ./git-ctx ./mcp-ctx || exit; \
	done

docs: REWRITE := -rewrite-docs
docs docs-check: build
	CTX_TEST_BIN="$(CURDIR)/bin" go test -count=1 -tags docs -run '^TestReference$$' ./git-ctx ./tests $(REWRITE)

## Measure
.PHONY: bench eval eval-recall eval-anchors

bench: build
	go run ./scripts/bench $(FLAGS)

eval: build
	go run ./scripts/eval-search -bin bin $(DATA)

eval-recall: build
	go run ./scripts/eval-recall -bin bin $(FLAGS) $(DATA)

eval-anchors:
	go run ./scripts/eval-anchors -repo "$(or $(REPO),.)" $(if $(FROM),-from "$(FROM)")
