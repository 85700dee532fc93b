package cli

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"toolgate/internal/app"
	"toolgate/internal/app/callpath"
	"toolgate/internal/state/store/bolt"
)

// openedBackends is the back ends of `serve`, with the way to close them.
type openedBackends struct {
	app.Backends
	close func()
}

// openBackends uses DynamoDB if the settings name a table, and otherwise the files in dataDir.
func openBackends(
	ctx context.Context,
	settings *app.Settings,
	dataDir string,
	log *slog.Logger,
) (*openedBackends, error) {
	onDynamo := settings.CatalogTable != "" || settings.CallsTable != ""

	// Without AWS, the command must work on a machine that has no region set.
	var cfg aws.Config
	if onDynamo || settings.UsesSecretsManager() {
		var err error
		cfg, err = app.AWSConfig(ctx)
		if err != nil {
			return nil, err
		}
	}
	backends := app.Backends{Secrets: callpath.SecretSource(settings, cfg), Log: log}

	if onDynamo {
		if _, err := readSettings(app.EnvCatalogTable, app.EnvCallsTable); err != nil {
			return nil, err
		}
		backends.Catalog, backends.Calls = settings.Tables(cfg)
		return &openedBackends{Backends: backends, close: func() {}}, nil
	}

	files, err := openFileStore(ctx, dataDir, log)
	if err != nil {
		return nil, err
	}
	backends.Catalog = files.catalog
	backends.Calls = files.calls
	return &openedBackends{Backends: backends, close: files.close}, nil
}

// fileStore is the two tables as files. While it is open, it removes the records that expire.
type fileStore struct {
	catalog *bolt.Table
	calls   *bolt.Table
	log     *slog.Logger

	stopSweeping context.CancelFunc
	sweeping     sync.WaitGroup
}

func openFileStore(ctx context.Context, dir string, log *slog.Logger) (*fileStore, error) {
	catalog, err := bolt.Open(filepath.Join(dir, "catalog.db"), bolt.PowerLoss)
	if errors.Is(err, bolt.ErrLocked) {
		return nil, fmt.Errorf(
			"%s is in use by another `toolgate serve`: stop that one, or name another folder with --data", dir)
	}
	if err != nil {
		return nil, err
	}
	calls, err := openCalls(filepath.Join(dir, "calls.db"), log)
	if err != nil {
		return nil, errors.Join(err, catalog.Close())
	}

	sweepCtx, stopSweeping := context.WithCancel(ctx)
	files := &fileStore{catalog: catalog, calls: calls, log: log, stopSweeping: stopSweeping}
	files.sweeping.Go(func() {
		files.sweepHourly(sweepCtx)
	})
	return files, nil
}

// openCalls sets a damaged file of records aside, so that it never keeps the gateway from starting.
func openCalls(path string, log *slog.Logger) (*bolt.Table, error) {
	calls, err := bolt.Open(path, bolt.ProcessKill)
	if !errors.Is(err, bolt.ErrUnreadable) {
		return calls, err
	}

	aside := fmt.Sprintf("%s.damaged-%d", path, time.Now().Unix())
	log.Error("the call log is damaged, so a new one is started", "error", err, "kept_as", aside)
	if err := os.Rename(path, aside); err != nil {
		return nil, err
	}
	return bolt.Open(path, bolt.ProcessKill)
}

// sweepHourly removes expired records, now and then each hour until ctx ends.
func (s *fileStore) sweepHourly(ctx context.Context) {
	for {
		if err := s.calls.Sweep(ctx, time.Now()); err != nil {
			s.log.Error("expired calls were not removed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}

func (s *fileStore) close() {
	s.stopSweeping()
	s.sweeping.Wait()
	if err := errors.Join(s.calls.Close(), s.catalog.Close()); err != nil {
		s.log.Error("the store did not close cleanly", "error", err)
	}
}
