//go:build devtools

package main

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubequantity/kubequantity/test/harness"
)

// benchNamespaces gives 5,000 namespaces a LimitRange and a quota each, all different, and keeps changing the quotas' status.
func benchNamespaces() {
	const count, changesPerSecond = 5000, 50
	var update review
	for _, r := range captureReviews() {
		if r.name == "Deployment UPDATE" {
			update = r
		}
	}
	server := must(harness.StartAPIServer())
	defer func() { checkError(server.Stop()) }()
	ctx, client := context.Background(), server.NewClient()
	name := func(index int) string { return fmt.Sprint("team-", index) }
	runInParallel(count, func(index int) error {
		return harness.CreateNamespace(ctx, client, name(index), newTeamPolicies(index))
	})
	checkError(harness.WaitForPolicies(ctx, client, "last"))

	start := time.Now()
	webhook, peer := must(server.StartRegisteredWebhook()), startPeer()
	defer func() { checkError(webhook.Stop()); checkError(peer.Stop()) }()
	formatReview := func(namespace string) []byte {
		return bytes.ReplaceAll(update.body, []byte(`"namespace":"default"`), []byte(`"namespace":"`+namespace+`"`))
	}
	checkError(harness.WaitUntil(func() bool {
		return strings.Contains(must(postReview(webhook, "/validate", formatReview("last"))), "kubequantity/limit-range")
	}))
	synced, body := time.Since(start), formatReview(name(count/2))
	if output := must(postReview(webhook, "/validate", body)); !strings.Contains(output, update.expected) {
		panic("unexpected response for the Deployment: " + output)
	}

	changing, stop := context.WithCancel(ctx)
	var changer sync.WaitGroup
	changer.Go(func() {
		for tick := time.Tick(time.Second / changesPerSecond); changing.Err() == nil; <-tick {
			used := fmt.Appendf(nil, `{"status": {"used": {"pods": "%d"}}}`, rand.IntN(100))
			must(client.CoreV1().ResourceQuotas(name(rand.IntN(count))).Patch(ctx, "team", types.MergePatchType, used, metav1.PatchOptions{}, "status"))
		}
	})
	var rounds [2][]float64
	for range 30 {
		rounds[0] = append(rounds[0], measureCPUPerReview(peer, "/nothing", body))
		rounds[1] = append(rounds[1], measureCPUPerReview(webhook, "/validate", body))
	}
	stop()
	changer.Wait()
	printHeader("Namespaces", "First warning, s", "No-op, µs", "A Deployment's review, µs", "÷ no-op", "Peak MiB")
	fmt.Printf("| %d | %.1f | %.0f | %.0f | %.2f | %.0f |\n", count, synced.Seconds(),
		getMedian(rounds[0]), getMedian(rounds[1]), getMedian(rounds[1])/getMedian(rounds[0]), readPeakMiB(webhook.Process))
}

func newTeamPolicies(index int) harness.Policies {
	amounts := func(milliCores, mebibytes int) corev1.ResourceList {
		return corev1.ResourceList{
			"cpu": resource.MustParse(fmt.Sprint(milliCores+index, "m")), "memory": resource.MustParse(fmt.Sprint(mebibytes+index, "Mi")),
		}
	}
	hard := corev1.ResourceList{"pods": resource.MustParse("100")}
	for resource, amount := range amounts(64_000, 1<<18) {
		hard["requests."+resource], hard["limits."+resource] = amount, amount
	}
	team := metav1.ObjectMeta{Name: "team"}
	return harness.Policies{
		LimitRanges: []corev1.LimitRange{{ObjectMeta: team, Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{{
			Type: "Container", Min: corev1.ResourceList{"cpu": resource.MustParse("1m"), "memory": resource.MustParse("1Mi")},
			Max: amounts(16_000, 1<<16), Default: amounts(4000, 4096), DefaultRequest: amounts(100, 128),
		}}}}},
		Quotas: []corev1.ResourceQuota{{ObjectMeta: team, Spec: corev1.ResourceQuotaSpec{Hard: hard}}},
	}
}
