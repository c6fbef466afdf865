# Needs Go, git and make. `make help` lists the targets.

.PHONY: run test build generate check-generated lint bench spec-update help

GO ?= go
GOLANGCI_LINT ?= $(GO) run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
GENERATED := generated docs/tools.md docs/manifest.md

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

lint: ## Run golangci-lint on all hand-written code
	$(GOLANGCI_LINT) run ./...
	cd internal/bench && $(GOLANGCI_LINT) run ./...

bench: ## Measure the server beside its peers; ARGS adds flags
	cd internal/bench && $(GO) run . $(ARGS)

spec-update: ## Take a new spec from FROM, a URL or a file, and report what it changes
	$(GO) run ./gen spec-update $(if $(FROM),"$$FROM")

help:
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 18
