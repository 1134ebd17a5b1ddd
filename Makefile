.PHONY: help build demo test test-race-units test-race test-oldest test-newest test-spark lint fuzz bench dist vulncheck clean

GORELEASER_FLAGS ?= --snapshot
FUZZTIME ?= 30s
export CGO_ENABLED = 0

help: ## List the targets
	@grep -hE '^[a-z-]+:.*## ' $(MAKEFILE_LIST) | sed -E 's/:.*## /\t/' | expand -t 16

build: ## Build bin/kubequantity, and bin/kubectl-quantity for use as a kubectl plugin
	go build -ldflags "-X github.com/kubequantity/kubequantity/internal/cli.commit=$$(git rev-parse HEAD 2>/dev/null)" -o bin/kubequantity ./cmd/kubequantity
	ln -sf kubequantity bin/kubectl-quantity

demo: ## Show the webhook's answers to config/samples on a real API server
	go run -tags devtools ./hack/demo

# One package at a time, since they install tools into one directory and each starts an API server.
test: ## Run the tests, against a real API server, kubectl and helm
	go test -tags devtools -p 1 -count=1 -timeout 30m ./...

test-race-units: ## Run the unit tests with the race detector
	CGO_ENABLED=1 go test -race -short -count=1 -timeout 30m ./internal/...

test-race: test-race-units ## Also run the API server tests against a server built with the race detector
	CGO_ENABLED=1 KUBEQUANTITY_RACE=1 go test -race -p 1 -count=1 -timeout 30m ./test/e2e ./test/cli ./test/proxy

test-oldest: ## Run the API server tests on Kubernetes 1.29
	KUBERNETES_VERSION=1.29 go test -p 1 -count=1 -timeout 30m ./test/e2e ./test/chart ./test/proxy

test-newest: ## Run the API server tests on Kubernetes 1.37, which is built from source on first use
	hack/tool kubernetes-1.37 >/dev/null
	KUBERNETES_VERSION=1.37 go test -p 1 -count=1 -timeout 50m ./test/e2e ./test/chart ./test/proxy ./test/fit

test-spark: ## Hold the Spark model against real Spark 3.5 and 4.1
	go test -tags spark -p 1 -count=1 -timeout 60m ./test/spark ./test/proxy

lint: ## Run go vet and golangci-lint on all code
	go vet -tags devtools,smoke,soak,spark,runtimes,alerts,integrations,upgrade ./...
	"$$(hack/tool golangci-lint)/golangci-lint" run ./...

fuzz: ## Run each fuzz target for FUZZTIME
	set -e; for package in $$(go list ./internal/...); do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

bench: ## Time the webhook and each command beside its baseline; BENCH picks some of: reviews events overload apiserver files crds namespaces scan diagnose publish operators repositories charts plants
	go run -tags devtools ./test/bench $(BENCH)
	$(if $(BENCH),,go test -run '^$$' -bench . -benchtime 1500x ./test/proxy)

dist: ## Build a snapshot of the release with GoReleaser, in dist/release and bin/release
	set -e; for tool in goreleaser syft helm-4; do PATH="$$(hack/tool $$tool):$$PATH"; done; goreleaser release --clean $(GORELEASER_FLAGS)

vulncheck: ## Report the known vulnerabilities that the program can reach
	"$$(hack/tool govulncheck)/govulncheck" ./cmd/kubequantity

clean: ## Remove what the other targets built
	rm -rf bin dist

include hack/*.mk
