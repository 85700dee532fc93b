//go:build slow

package e2e

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"toolgate/internal/rig"
)

// All tests share the built binaries and one moto server. Each is made when a test first needs it.
var (
	binDir string

	// moto is nil until startMoto has succeeded.
	moto *rig.Process

	buildBinaries = sync.OnceValue(func() error {
		return rig.Build(binDir, "./functions/...", "./infra/toolgate")
	})

	startMoto = sync.OnceValue(func() error {
		var err error
		moto, err = rig.StartMoto()
		return err
	})
)

func TestMain(m *testing.M) {
	var err error
	binDir, err = os.MkdirTemp("", "toolgate-e2e")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)

	m.Run()
	if moto != nil {
		moto.Kill()
	}
}

// binary returns the path of a built program: toolgate, or one of the functions.
func binary(t *testing.T, name string) string {
	t.Helper()
	check(t, buildBinaries())
	return filepath.Join(binDir, name)
}
