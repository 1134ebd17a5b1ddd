package helmchart

import (
	"bufio"
	"encoding/gob"
	"io"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// This file is the child process. A goroutine cannot be stopped, so a template that exceeds a limit ends the process.

const workerVariable = "KUBEQUANTITY_RENDER_WORKER"

// The exit statuses of the child process. The Go runtime uses 2.
const (
	exitTimeout = 3
	exitMemory  = 4
)

// The child process starts here and not in main, so that a test binary can be one too.
func init() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	// The goroutine that runs init is locked to its thread, which makes each switch to a session slow.
	go func() {
		serveRequests(os.Stdin, os.Stdout)
		os.Exit(0)
	}()
	select {}
}

// The ballast is never written, so it is not resident. It lowers the collection frequency while the heap is small.
const ballastSize = 24 << 20

func serveRequests(input io.Reader, output io.Writer) {
	log.SetOutput(io.Discard)
	runtime.MemProfileRate = 0
	defer runtime.KeepAlive(make([]byte, ballastSize))
	debug.SetMemoryLimit(MaxMemory * 3 / 4)
	// A stack that grows is copied, which the watchdog cannot interrupt.
	debug.SetMaxStack(MaxMemory / 4)
	decoder, encoder := gob.NewDecoder(bufio.NewReaderSize(input, 64<<10)), gob.NewEncoder(output)
	var current *loadedChart
	for {
		var next request
		if decoder.Decode(&next) != nil {
			return
		}
		done := make(chan struct{})
		go enforceLimits(done)
		if next.Chart != nil {
			current.closeSessions()
			current = newLoadedChart(next.Chart)
		}
		var result response
		var err error
		if result.Rendering, err = current.render(next.Options); err != nil {
			result.Error = err.Error()
		}
		// Under load, a render may end before enforceLimits has taken a sample.
		enforceMemoryLimit()
		close(done)
		if encoder.Encode(result) != nil {
			return
		}
	}
}

// enforceLimits ends the process if it exceeds MaxMemory, or if Timeout passes, before done is closed.
func enforceLimits(done <-chan struct{}) {
	for timeout, tick := time.After(Timeout), time.Tick(5*time.Millisecond); ; {
		select {
		case <-done:
			return
		case <-timeout:
			os.Exit(exitTimeout)
		case <-tick:
			enforceMemoryLimit()
		}
	}
}

func enforceMemoryLimit() {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	if metrics.Read(samples); samples[0].Value.Uint64()-samples[1].Value.Uint64() > MaxMemory {
		os.Exit(exitMemory)
	}
}
