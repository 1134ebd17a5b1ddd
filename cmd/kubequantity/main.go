// Command kubequantity validates and normalizes Kubernetes resource quantities.
package main

import (
	"os"

	"github.com/kubequantity/kubequantity/internal/cli"
)

func main() {
	os.Exit(cli.Run(os.Args, os.Stdin, os.Stdout, os.Stderr))
}
