//go:build devtools

// Command peer serves the handlers that the webhook is measured against, and takes serve's flags.
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	goruntime "runtime"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/scheme"
	runtimelog "sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

type noOpDefaulter[T runtime.Object] struct{}

func (noOpDefaulter[T]) Default(context.Context, T) error { return nil }

// sparkDefaulter makes the change that the webhook makes to the benchmark's job.
type sparkDefaulter struct{}

func (sparkDefaulter) Default(_ context.Context, job *unstructured.Unstructured) error {
	volume := map[string]any{"name": "spark-local-dir-nvme", "emptyDir": map[string]any{"sizeLimit": "1Pi"}}
	lastApplied := strings.NewReplacer(`"6Gi"`, `"6g"`, `"emptyDir":{}`, `"emptyDir":{"sizeLimit":"1Pi"}`).Replace(job.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	return errors.Join(
		unstructured.SetNestedField(job.Object, lastApplied, "metadata", "annotations", corev1.LastAppliedConfigAnnotation),
		unstructured.SetNestedSlice(job.Object, []any{volume}, "spec", "volumes"),
		unstructured.SetNestedField(job.Object, "6g", "spec", "driver", "memory"),
		unstructured.SetNestedField(job.Object, "true", "metadata", "annotations", "kubequantity.io/rewritten"))
}

func main() {
	flags := flag.NewFlagSet("serve", flag.ExitOnError)
	host, port := flags.String("host", "127.0.0.1", "listening address"), flags.String("port", "", "listening port")
	certificateDirectory := flags.String("cert-dir", "", "directory with tls.crt and tls.key")
	flags.String("health-addr", "", "unused")
	flags.String("metrics-addr", "", "unused")
	if err := flags.Parse(os.Args[2:]); err != nil {
		log.Fatal(err)
	}
	runtimelog.SetLogger(logr.Discard())

	mux := http.NewServeMux()
	mux.HandleFunc("/nothing", allowRequest)
	// Register adds the instrumentation that controller-runtime's server gives every handler.
	instrumented := webhook.NewServer(webhook.Options{WebhookMux: mux})
	instrumented.Register("/instrumented", http.HandlerFunc(allowRequest))
	for path, defaulter := range map[string]*admission.Webhook{
		"/typed/Pod":        admission.WithDefaulter(scheme.Scheme, noOpDefaulter[*corev1.Pod]{}),
		"/typed/Deployment": admission.WithDefaulter(scheme.Scheme, noOpDefaulter[*appsv1.Deployment]{}),
		// The project does not depend on any operator's Go types.
		"/typed/custom":   admission.WithDefaulter(scheme.Scheme, noOpDefaulter[*unstructured.Unstructured]{}),
		"/typed/mutating": admission.WithDefaulter(scheme.Scheme, sparkDefaulter{}),
	} {
		// MetricsPath adds the instrumentation that controller-runtime's server gives every handler.
		handler, err := admission.StandaloneWebhook(defaulter, admission.StandaloneOptions{MetricsPath: path})
		if err != nil {
			log.Fatal(err)
		}
		mux.Handle(path, handler)
	}

	// These settings equal those of `kubequantity serve`, so that only the handlers differ.
	goruntime.MemProfileRate = 0
	debug.SetMemoryLimit(128 << 20)
	server := &http.Server{
		Addr: net.JoinHostPort(*host, *port), Handler: mux, Protocols: new(http.Protocols),
		ReadTimeout: 30 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 90 * time.Second,
	}
	server.Protocols.SetHTTP1(true)
	log.Fatal(server.ListenAndServeTLS(filepath.Join(*certificateDirectory, "tls.crt"), filepath.Join(*certificateDirectory, "tls.key")))
}

var bufferPool = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// allowRequest is the no-op baseline. Like the webhook, it reads the body into a pooled buffer.
func allowRequest(w http.ResponseWriter, request *http.Request) {
	buffer := bufferPool.Get().(*bytes.Buffer)
	defer bufferPool.Put(buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(request.Body); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	_, uid, _ := bytes.Cut(buffer.Bytes(), []byte(`"uid":"`))
	uid, _, _ = bytes.Cut(uid, []byte(`"`))
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"kind":"AdmissionReview","apiVersion":"admission.k8s.io/v1","response":{"uid":"`+string(uid)+`","allowed":true}}`)
}
