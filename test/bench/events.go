//go:build devtools

package main

import (
	"bytes"
	"context"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubequantity/kubequantity/test/harness"
)

// benchEvents times reviews that are not dry runs, on replicas that write their Events to a real API server.
func benchEvents() {
	reviews := captureReviews()
	server := must(harness.StartAPIServer())
	defer func() { checkError(server.Stop()) }()
	silent, recording, peer := must(server.StartRegisteredWebhook("--events=false")), must(server.StartRegisteredWebhook()), startPeer()
	defer func() { checkError(silent.Stop()); checkError(recording.Stop()); checkError(peer.Stop()) }()

	printHeader("Review", "KB", "No-op, µs", "Events off, µs", "Events on, µs", "On ÷ off", "Peak MiB")
	for _, r := range reviews {
		body := bytes.Replace(r.body, []byte(`"dryRun":true`), []byte(`"dryRun":false`), 1)
		switch r.name {
		case "Clean Pod", "Denied Pod":
		case "Pod, 200 containers":
			r.name, r.expected, body = "Denied Pod, 200 containers", `"allowed":false`, bytes.ReplaceAll(body, []byte(`Mi"`), []byte(`m"`))
		default:
			continue
		}
		if output := must(postReview(recording, "/validate", body)); !strings.Contains(output, r.expected) {
			panic(r.name + " has the unexpected response " + output)
		}
		var rounds [3][]float64
		for range 15 {
			rounds[0] = append(rounds[0], measureCPUPerReview(peer, "/nothing", body))
			rounds[1] = append(rounds[1], measureCPUPerReview(silent, "/validate", body))
			rounds[2] = append(rounds[2], measureCPUPerReview(recording, "/validate", body))
		}
		off, on := getMedian(rounds[1]), getMedian(rounds[2])
		fmt.Printf("| %s | %.0f | %.0f | %.0f | %.0f | %.2f | %.0f |\n", r.name, float64(len(body))/1000, getMedian(rounds[0]), off, on, on/off, readPeakMiB(recording.Process))
	}
	if len(must(server.NewClient().CoreV1().Events("default").List(context.Background(), metav1.ListOptions{FieldSelector: "reason=QuantityDenied"})).Items) == 0 {
		panic("no Event was recorded")
	}
}
