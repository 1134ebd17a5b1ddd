//go:build devtools

// Command demo applies config/samples to a real API server that has the webhook, and prints each response.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/kubequantity/kubequantity/test/harness"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	err := run(ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context) (err error) {
	fmt.Println("Building kubequantity, and starting kube-apiserver and etcd...")
	binary, err := harness.BuildBinary()
	if err != nil {
		return err
	}
	crds, err := harness.InstallTool("spark-crds")
	if err != nil {
		return err
	}
	server, err := harness.StartAPIServer()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	if err := server.InstallCRDs(crds); err != nil {
		return err
	}
	d := &demo{ctx: ctx, server: server, programs: map[string]string{
		"kubectl": filepath.Join(server.Assets, "kubectl"), "kubequantity": binary,
	}}

	d.printTitle("Before the webhook is installed, a Deployment is stored with a memory request of 100m")
	d.expectAccepted("kubectl apply -f config/samples/deployment-legacy.yaml", "created")

	webhook, err := server.StartRegisteredWebhook("--spark-operator-version", "2.0.1")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, webhook.Stop()) }()
	d.showSpark()
	d.showWorkloads()
	d.showFit()
	return d.err
}

func (d *demo) showSpark() {
	d.printTitle("1. With Spark operator 2.0.1, a local directory gains the sizeLimit it needs, and no job restarts")
	for _, apply := range []string{"kubectl apply", "kubectl apply --server-side"} {
		d.expectAccepted(apply+" -f config/samples/spark-local-dir.yaml", "spec.volumes[0].emptyDir.sizeLimit: added")
		d.expectAccepted(apply+" -f config/samples/spark-local-dir.yaml", "spec.volumes[0].emptyDir.sizeLimit: kept")
		d.expectAccepted("kubectl get sparkapplication local-dir -o custom-columns=CORES:.spec.driver.cores,LIMIT:.spec.driver.coreLimit,"+
			"MEMORY:.spec.driver.memory,SIZE:.spec.volumes[0].emptyDir.sizeLimit,GENERATION:.metadata.generation", "2 8124m 6123m 1Pi 1")
		d.expectAccepted("kubectl delete sparkapplication local-dir", "deleted")
	}

	d.printTitle("2. A value with an unambiguous fix is rewritten")
	d.expectAccepted("kubectl apply -f config/samples/spark-rewritten.yaml", "spec.driver.memory")
	d.expectAccepted("kubectl get sparkapplication rewritten -o custom-columns=LIMIT:.spec.driver.coreLimit,MEMORY:.spec.driver.memory", "2 4g")

	d.printTitle("3. A job with fatal errors is rejected, with every invalid field listed")
	d.expectRejected("kubectl apply -f config/samples/spark-rejected.yaml", "spec.driver.coreLimit", "spec.executor.coreLimit")
}

func (d *demo) showWorkloads() {
	d.printTitle("4. So are a Pod and a Deployment whose memory limit is less than one byte")
	d.expectRejected("kubectl apply -f config/samples/pod-too-small.yaml", "spec.containers[0].resources.limits[memory]")
	d.expectRejected("kubectl apply -f config/samples/deployment-too-small.yaml", "spec.template.spec.containers[0].resources.limits[memory]")

	d.printTitle("5. The Deployment from before still scales, takes a new image, and gets its Pods")
	d.expectAccepted("kubectl scale deployment legacy --replicas=3", "scaled")
	d.expectAccepted("kubectl set image deployment/legacy app=app:2", "image updated")
	d.rollOut()
	d.expectAccepted("kubectl get replicasets,pods -o name", "replicaset.apps/legacy-", "pod/legacy-")

	d.printTitle("6. Once its request is fixed, it can still be rolled back")
	d.expectAccepted("kubectl set resources deployment/legacy --requests=memory=100Mi", "updated")
	d.rollOut()
	d.expectAccepted("kubectl rollout undo deployment/legacy", "next to nothing is reserved", "rolled back")

	d.printTitle("7. No webhook sees an unparsable value in a built-in kind. check names its line")
	d.expectRejected("kubectl apply -f config/samples/pod-unparsable.yaml", "regular expression")
	d.expectRejected("kubequantity check config/samples/pod-unparsable.yaml", "512Mi")
}

// rollOut simulates the controller manager, which is not running.
func (d *demo) rollOut() {
	if d.err == nil {
		_, d.err = d.server.RollOut("default", "legacy")
	}
}

func (d *demo) showFit() {
	d.printTitle("8. A job and a Deployment with valid quantities, but whose Pods the namespace will reject")
	d.expectAccepted("kubectl apply -f config/samples/limit-range.yaml", "created")
	if d.err == nil {
		d.err = harness.WaitUntil(func() bool {
			probe := d.server.Kubectl("", "apply", "--dry-run=server", "-f", filepath.Join(harness.GetRepositoryRoot(), "config/samples/spark-too-large.yaml"))
			return strings.Contains(probe.Stderr, "limit-range")
		})
	}
	d.expectAccepted("kubectl apply -f config/samples/spark-too-large.yaml", "executors need 9011Mi", `"7448m"`)
	d.expectAccepted("kubectl apply -f config/samples/deployment-no-pods.yaml", "no Pod will start")
	d.expectAccepted("kubequantity explain config/samples/spark-too-large.yaml --policies config/samples/limit-range.yaml", "fits: no")
}

// demo runs commands until one has an unexpected result, which is recorded in err.
type demo struct {
	ctx      context.Context
	server   *harness.APIServer
	programs map[string]string
	err      error
}

func (d *demo) printTitle(text string) {
	if d.err == nil {
		fmt.Printf("\n## %s\n", text)
	}
}

func (d *demo) expectAccepted(line string, expectedTexts ...string) {
	d.runCommand(line, 0, expectedTexts)
}

func (d *demo) expectRejected(line string, expectedTexts ...string) {
	d.runCommand(line, 1, expectedTexts)
}

func (d *demo) runCommand(line string, status int, expectedTexts []string) {
	if d.err = errors.Join(d.err, d.ctx.Err()); d.err != nil {
		return
	}
	words := strings.Fields(line)
	command := d.server.Command(d.programs[words[0]], words[1:]...)
	command.Dir = harness.GetRepositoryRoot()
	result := harness.Run(command, "")
	fmt.Printf("\n$ %s\n%s%s", line, result.Stderr, result.Stdout)
	if result.Code != status {
		d.err = fmt.Errorf("the command exited with status %d, expected %d", result.Code, status)
		return
	}
	for _, expected := range expectedTexts {
		if !strings.Contains(strings.Join(strings.Fields(result.Output()), " "), expected) {
			d.err = fmt.Errorf("the output does not contain %q", expected)
		}
	}
}
