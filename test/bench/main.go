//go:build devtools

// Command bench times the webhook and each command beside its baseline in one run, and prints Markdown tables. It needs Linux's /proc.
package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
)

var benchmarks = map[string]func(){
	"reviews": benchReviews, "apiserver": benchAPIServer, "files": benchFiles, "crds": benchCRDs, "scan": benchScan,
	"overload": benchOverload, "operators": benchOperators, "publish": benchPublish, "namespaces": benchNamespaces,
	"repositories": benchRepositories, "diagnose": benchDiagnose, "events": benchEvents,
}

func main() {
	names := os.Args[1:]
	if len(names) == 0 {
		names = []string{"reviews", "events", "overload", "apiserver", "files", "crds", "namespaces", "scan", "diagnose", "publish"}
	}
	for _, name := range names {
		if benchmarks[name] == nil {
			fmt.Fprintln(os.Stderr, "bench: no benchmark is named", name)
			os.Exit(2)
		}
		fmt.Printf("\n## %s\n\n", name)
		benchmarks[name]()
	}
}

// checkError panics on an error, so that deferred calls still stop the servers.
func checkError(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	checkError(err)
	return value
}

func printHeader(columns ...string) {
	fmt.Println("| " + strings.Join(columns, " | ") + " |")
	fmt.Println("|" + strings.Repeat("---|", len(columns)))
}

func getMedian[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}
