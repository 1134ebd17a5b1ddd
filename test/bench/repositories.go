//go:build devtools

package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/kubequantity/kubequantity/test/harness"
)

// benchRepositories runs each program at the root of each checkout in REPOSITORIES.
// SCHEMAS is a directory of Kubernetes' standalone JSON schemas, so that kubeconform uses no network.
func benchRepositories() {
	checkouts, schemas := must(os.ReadDir(os.Getenv("REPOSITORIES"))), must(filepath.Abs(os.Getenv("SCHEMAS")))
	must(os.Stat(filepath.Join(schemas, "deployment-apps-v1.json")))
	binary, kubeconform := must(harness.BuildBinary()), filepath.Join(must(harness.InstallTool("kubeconform")), "kubeconform")
	programs := []struct {
		name string
		args []string
		sum  cost
	}{
		{name: "kubeconform", args: []string{kubeconform, "-ignore-missing-schemas", "-schema-location", schemas + "/{{.ResourceKind}}{{.KindSuffix}}.json", "."}},
		{name: "`check --no-render .`", args: []string{binary, "check", "--no-render", "."}},
		{name: "`fix --diff --no-render .`", args: []string{binary, "fix", "--diff", "--no-render", "."}},
	}
	for _, checkout := range checkouts {
		var commands []func() *exec.Cmd
		for _, program := range programs {
			commands = append(commands, func() *exec.Cmd {
				command := exec.Command(program.args[0], program.args[1:]...)
				command.Dir = filepath.Join(os.Getenv("REPOSITORIES"), checkout.Name())
				return command
			})
		}
		for index, current := range measureInterleaved(5, commands...) {
			sum := &programs[index].sum
			sum.wall, sum.cpu, sum.mib = sum.wall+current.wall, sum.cpu+current.cpu, max(sum.mib, current.mib)
		}
	}
	printHeader("Program", "Seconds", "CPU seconds", "kubeconform ÷ this", "The same in CPU time", "Peak MiB")
	for _, program := range programs {
		sum, peer := program.sum, programs[0].sum
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.1f | %.0f |\n", program.name, sum.wall.Seconds(), sum.cpu.Seconds(),
			float64(peer.wall)/float64(sum.wall), float64(peer.cpu)/float64(sum.cpu), sum.mib)
	}
}
