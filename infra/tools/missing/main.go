// Command missing says which tests were skipped for want of a tool.
package main

import (
	"fmt"

	"toolgate/internal/rig"
)

func main() {
	for _, tool := range []rig.Tool{rig.Moto, rig.Emulator, rig.Conformance} {
		if !tool.Installed() {
			fmt.Printf("Skipped %s: %s is not installed. `make tools` installs it.\n", tool.UsedBy, tool.Name)
		}
	}
}
