//go:build devtools

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	admissionv1 "k8s.io/api/admission/v1"

	"github.com/kubequantity/kubequantity/test/harness"
	"github.com/kubequantity/kubequantity/test/harness/overload"
)

const clientCount = 8

func startWebhook() *harness.Webhook {
	command := exec.Command(must(harness.BuildBinary()), "--spark-operator-version", "2.0.1")
	// With no KUBECONFIG it serves without a cluster.
	command.Env = []string{}
	return must(harness.StartWebhook(command))
}

func startPeer() *harness.Webhook {
	return must(harness.StartWebhook(exec.Command(must(harness.Build("./test/bench/peer")))))
}

func postReview(server *harness.Webhook, path string, body []byte) (string, error) {
	response, err := server.Client.Post(server.URL+path, "application/json", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	output, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s returned status %d: %s", path, response.StatusCode, output)
	}
	return string(output), err
}

// measureCPUPerReview posts body from every client for 500 ms, and returns the server's CPU microseconds per review.
func measureCPUPerReview(server *harness.Webhook, path string, body []byte) float64 {
	var group sync.WaitGroup
	var count atomic.Int64
	before, end := readCPUTime(server.Process), time.Now().Add(500*time.Millisecond)
	for range clientCount {
		group.Go(func() {
			for time.Now().Before(end) {
				must(postReview(server, path, body))
				count.Add(1)
			}
		})
	}
	group.Wait()
	return float64((readCPUTime(server.Process) - before).Microseconds()) / float64(count.Load())
}

func benchReviews() {
	reviews := captureReviews()
	peer := startPeer()
	defer func() { checkError(peer.Stop()) }()
	printHeader("Review", "KB", "No-op, µs", "Instrumented, µs", "Typed, µs", "/mutate, µs", "/validate, µs", "Slower one ÷ no-op", "÷ instrumented", "Typed ÷ slower one", "Peak MiB", "Private MiB")
	for _, r := range reviews {
		benchReview(peer, r)
	}
}

func benchReview(peer *harness.Webhook, r review) {
	webhook := startWebhook()
	defer func() { checkError(webhook.Stop()) }()
	mutated := must(postReview(webhook, "/mutate", r.body))
	final := applyPatch(r.body, mutated)
	if outputs := mutated + must(postReview(webhook, "/validate", final)); !strings.Contains(outputs, r.expected) {
		panic(r.name + " has the unexpected response " + outputs)
	}
	output := must(postReview(peer, "/typed/"+r.peerKind, r.body))
	if !strings.Contains(output, `"allowed":true`) || r.peerKind == "mutating" && !jsonpatch.Equal(applyPatch(r.body, output), final) {
		panic("the typed handler's response for " + r.name + " is " + output)
	}
	var rounds [5][]float64
	for range 15 {
		rounds[0] = append(rounds[0], measureCPUPerReview(peer, "/nothing", r.body))
		rounds[1] = append(rounds[1], measureCPUPerReview(peer, "/typed/"+r.peerKind, r.body))
		rounds[2] = append(rounds[2], measureCPUPerReview(webhook, "/mutate", r.body))
		rounds[3] = append(rounds[3], measureCPUPerReview(webhook, "/validate", final))
		rounds[4] = append(rounds[4], measureCPUPerReview(peer, "/instrumented", r.body))
	}
	noOp, typed, mutate, validate := getMedian(rounds[0]), getMedian(rounds[1]), getMedian(rounds[2]), getMedian(rounds[3])
	instrumented, slower := getMedian(rounds[4]), max(mutate, validate)
	fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f | %.0f | %.0f | %.2f | %.2f | %.1f | %.0f | %.0f |\n", r.name, float64(len(r.body))/1000,
		noOp, instrumented, typed, mutate, validate, slower/noOp, slower/instrumented, typed/slower, readPeakMiB(webhook.Process),
		must(overload.ReadPrivateMiB(webhook.Process.Pid)))
}

// applyPatch returns body with the patch of the response mutated applied, as the validating phase receives it.
func applyPatch(body []byte, mutated string) []byte {
	var output admissionv1.AdmissionReview
	checkError(json.Unmarshal([]byte(mutated), &output))
	if output.Response.Patch == nil {
		return body
	}
	onReview := bytes.ReplaceAll(output.Response.Patch, []byte(`"path":"`), []byte(`"path":"/request/object`))
	return must(must(jsonpatch.DecodePatch(onReview)).Apply(body))
}
