//go:build devtools

package main

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kubequantity/kubequantity/test/harness"
)

func benchFiles() {
	binary, parse, empty := must(harness.BuildBinary()), must(harness.Build("./test/bench/parse")), must(harness.Build("./test/bench/empty"))
	directory := must(os.MkdirTemp("", "bench-"))
	defer os.RemoveAll(directory)
	write := func(name, text string) string {
		checkError(os.WriteFile(filepath.Join(directory, name), []byte(text), 0o600))
		return filepath.Join(directory, name)
	}
	command := func(program string, args ...string) func() *exec.Cmd {
		return func() *exec.Cmd { return exec.Command(program, args...) }
	}
	printRow := func(name, path string) {
		costs := measureInterleaved(5, command(parse, path), command(binary, "check", path), command(binary, "fix", "--diff", path), command(binary, "explain", path))
		fmt.Printf("| %s | %.0f | %.0f | %.2f | %.2f | %.0f | %.0f | %.0f | %.0f |\n", name, toMilliseconds(costs[0].wall), toMilliseconds(costs[1].wall),
			float64(costs[1].wall)/float64(costs[0].wall), float64(costs[1].cpu)/float64(costs[0].cpu), costs[1].mib,
			toMilliseconds(costs[2].wall), costs[2].mib, toMilliseconds(costs[3].wall))
	}

	printHeader("Input", "Parse only, ms", "check, ms", "check ÷ parse", "The same in CPU time", "check, MiB", "fix --diff, ms", "fix, MiB", "explain, ms")
	corpus := filepath.Join(cmp.Or(os.Getenv(harness.CorpusVariable), harness.GetCorpusDirectory()), "manifests")
	for index := range 20 {
		checkError(os.CopyFS(filepath.Join(directory, "corpus", fmt.Sprint(index)), os.DirFS(corpus)))
	}
	printRow("20 copies of "+corpus, filepath.Join(directory, "corpus"))
	deployment := formatYAML(newTypicalDeployment())
	invalid := strings.Replace(deployment, "128Mi", "128MiB", 1)
	printRow("Stream of 2,000 Deployments", write("short.yaml", strings.Repeat("---\n"+deployment, 2000)))
	printRow("Stream of 20,000 Deployments", write("long.yaml", strings.Repeat("---\n"+deployment, 20_000)))
	printRow("Stream of 2,000, one with an error", write("one.yaml", strings.Repeat("---\n"+deployment, 1999)+"---\n"+invalid))
	printRow("Stream of 2,000, each with an error", write("invalid.yaml", strings.Repeat("---\n"+invalid, 2000)))
	printRow("One List of 2,000", write("list.yaml", "apiVersion: v1\nkind: List\nitems:"+
		strings.Repeat("\n- "+strings.ReplaceAll(deployment, "\n", "\n  "), 2000)))

	small := write("small.yaml", deployment)
	costs := measureInterleaved(51, command(binary, "check", small), command(binary, "fix", "--diff", small), command(binary, "explain", small), command(empty))
	fmt.Printf("\nOne small file: check takes %.1f ms, fix %.1f, explain %.1f, and an empty Go program %.1f.\n",
		toMilliseconds(costs[0].wall), toMilliseconds(costs[1].wall), toMilliseconds(costs[2].wall), toMilliseconds(costs[3].wall))
}
