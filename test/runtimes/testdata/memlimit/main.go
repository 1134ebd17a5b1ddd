// Memlimit prints the memory limit that Go's runtime read from GOMEMLIMIT.
package main

import (
	"fmt"
	"runtime/debug"
)

func main() { fmt.Println(debug.SetMemoryLimit(-1)) }
