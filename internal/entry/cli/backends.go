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
	"toolgate/internal/state/store/bolt"
)

// openBackends opens DynamoDB if a table is named, and otherwise the files in dir.
func openBackends(ctx context.Context, s *app.Settings, dir string, log *slog.Logger) (b app.Backends, closeAll func(), err error) {
	onDynamo := s.CatalogTable != "" || s.CallsTable != ""
	var cfg aws.Config
	if onDynamo || s.UsesSecretsManager() {
		if cfg, err = app.AWSConfig(ctx); err != nil {
			return b, nil, err
		}
	}
	b = app.Backends{Secrets: s.SecretSource(cfg), Log: log}
	if onDynamo {
		b.Catalog, b.Calls = s.Tables(cfg)
		_, err = readSettings(app.EnvCatalogTable, app.EnvCallsTable)
		return b, func() {}, err
	}
	catalog, err := bolt.Open(filepath.Join(dir, "catalog.db"), bolt.PowerLoss)
	if errors.Is(err, bolt.ErrLocked) {
		err = fmt.Errorf("%s is in use by another `toolgate serve`: stop that one, or name another folder with --data", dir)
	}
	if err != nil {
		return b, nil, err
	}
	calls, err := openCalls(filepath.Join(dir, "calls.db"), log)
	if err != nil {
		return b, nil, errors.Join(err, catalog.Close())
	}
	b.Catalog, b.Calls = catalog, calls
	ctx, stop := context.WithCancel(ctx)
	var sweeping sync.WaitGroup
	sweeping.Go(func() { sweep(ctx, calls, log) })
	return b, func() {
		stop()
		sweeping.Wait()
		if err := errors.Join(calls.Close(), catalog.Close()); err != nil {
			log.Error("the store did not close cleanly", "error", err)
		}
	}, nil
}

// openCalls sets a damaged call log aside, so that it never keeps the gateway from starting.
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

// sweep removes expired records, now and each hour.
func sweep(ctx context.Context, calls *bolt.Table, log *slog.Logger) {
	for {
		if err := calls.Sweep(ctx, time.Now()); err != nil {
			log.Error("expired calls were not removed", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(time.Hour):
		}
	}
}
