# Needs Go, git and make. `make help` lists the targets, and docs/testing.md
# says what else a few of them need.

.PHONY: run test build generate check-generated check-modules lint jobs bench spec-update soak fuzz conformance clients dist help

GO ?= go
GENERATED := generated docs/tools.md docs/manifest.md
MODULES = $(dir $(shell git ls-files '*go.mod' ':!*/testdata/*'))

CALLS ?= 100000
FUZZTIME ?= 5m
VERSION ?= $(shell git describe --tags --always --dirty)
PLATFORMS ?= $(foreach os,linux darwin windows,$(os)/amd64 $(os)/arm64)

# Programs that a Go toolchain does not bring come from conda-forge.
CONDA_LINT := .cache/golangci-lint/2.12.2/bin
CONDA_NODE := .cache/nodejs/22.22.3/bin
GOLANGCI_LINT ?= $(CURDIR)/$(CONDA_LINT)/golangci-lint
NODE_IS_OLD = $(shell node -e 'process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)' 2>/dev/null || echo yes)

build: ## Build both programs into bin/
	$(GO) build -o bin/ ./cmd/...

run: build ## Serve this checkout and a demo from a local Origin; ARGS adds flags
	bin/origin-sandbox --repo local/origin-mcp=. $(ARGS)

test: ## Run every test
	$(GO) test -timeout 30m ./...

generate: ## Compile the spec and tools.yaml
	$(GO) generate

check-generated: ## Fail unless the generated files are what git has
	$(GO) generate
	@git diff --exit-code -- $(GENERATED)
	@new="$$(git ls-files --others -- $(GENERATED))"; test -z "$$new" || { echo "not in git:"; echo "$$new"; exit 1; }

check-modules: ## Fail unless each Go module builds, passes vet and is tidy
	for module in $(MODULES); do \
		(cd $$module && $(GO) build -o /dev/null ./... && $(GO) vet ./... && $(GO) mod tidy -diff) || exit; \
	done

lint: $(if $(findstring $(CONDA_LINT),$(GOLANGCI_LINT)),$(CONDA_LINT)) ## Run golangci-lint on all hand-written code
	for module in $(MODULES); do (cd $$module && $(GOLANGCI_LINT) run ./...) || exit; done

jobs: build ## Do an agent's everyday jobs and print their costs; JOBS_REPO names a repository, ARGS adds flags
	$(GO) run ./internal/test/jobs/run $(ARGS)

bench: ## Measure the server beside its peers; ARGS adds flags
	cd internal/test/bench && $(GO) run . $(ARGS)

soak: ## Check that 200 callers stay apart over CALLS calls, under the race detector
	$(GO) test -race -count 1 -timeout 60m -v -run '^TestCallersStayApart$$' ./internal/test/e2e/operate -calls $(CALLS)

fuzz: ## Run each fuzzer for FUZZTIME
	git grep --untracked -oE '^func Fuzz[[:alnum:]_]*' -- '*_test.go' | sed 's/:func / /' | while read -r file name; do \
		(cd "$$(dirname "$$file")" && $(GO) test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) .) || exit; \
	done

conformance: build ## Run the checks that others wrote: MCP's, Docker's and Kubernetes'
	$(if $(NODE_IS_OLD),@$(MAKE) --no-print-directory $(CONDA_NODE))
	cd internal/test/conformance && PATH="$(CURDIR)/$(CONDA_NODE):$$PATH" && npm ci && npm test
	cd internal/test/conformance/deploy && $(GO) test -count 1 ./...

clients: ## Run Claude Code, Codex and Gemini CLI against a mock model, cut off from the network
	cd internal/test/clients && npm ci --ignore-scripts
	$(GO) test -count 1 -v -exec 'unshare --map-root-user --net' ./internal/test/clients -clients

dist: ## Build release archives and their checksums into dist/, stamped with VERSION
	GO='$(GO)' deploy/dist.sh '$(VERSION)' $(PLATFORMS)

spec-update: ## Take a new spec from FROM, a URL or a file, and report what it changes
	$(GO) run ./gen spec-update $(if $(FROM),"$$FROM")

$(CONDA_LINT): INSTEAD := set GOLANGCI_LINT to your own golangci-lint
$(CONDA_NODE): INSTEAD := put Node 22 or later on PATH
.cache/%/bin:
	@command -v micromamba >/dev/null || { echo "Cannot install $(*D) $(*F): install micromamba, or $(INSTEAD)." >&2; exit 1; }
	micromamba create --yes --prefix '$(CURDIR)/.cache/$*' --override-channels --channel conda-forge $(*D)=$(*F)

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 18
