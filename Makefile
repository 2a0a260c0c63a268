# scripts/provide installs missing tools here.
TOOLS := $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/darn/tools/bin
WITH_TOOLS := PATH="$(TOOLS):$$PATH"

.PHONY: build test demo lint bench clean

build:
	@scripts/provide cc
	go build -o bin/darn ./cmd/darn

# -count=1, as Go's test cache cannot see that a test drives the built binary.
test:
	@scripts/provide cc curl git ssh node chromium actionlint
	$(WITH_TOOLS) go test -count=1 -timeout 20m ./...

demo: build
	@scripts/provide git node chromium
	$(WITH_TOOLS) bin/darn demo

# The linter's cache holds absolute paths. Shared, it would report on the files of another checkout.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint
lint: node_modules
	@scripts/provide cc golangci-lint
	go vet ./...
	$(WITH_TOOLS) golangci-lint run ./...
	$(WITH_TOOLS) npx eslint --max-warnings 0 .
	$(WITH_TOOLS) npx tsc

bench: build
	@scripts/provide git node chromium
	$(WITH_TOOLS) go run ./bench

clean:
	rm -rf .cache bin completions dist node_modules

node_modules: package.json
	@scripts/provide node
	$(WITH_TOOLS) npm install --ignore-scripts --no-audit --no-fund --no-package-lock
	@touch $@
