package bolt

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// lockTimeout is how long Open waits for another process to close the file.
const lockTimeout = 200 * time.Millisecond

// Durability is what an acknowledged write survives.
type Durability bool

// The durabilities.
const (
	// PowerLoss makes each write wait for the disk.
	PowerLoss Durability = true
	// ProcessKill leaves writes to the operating system. A loss of power can then damage the file.
	ProcessKill Durability = false
)

// Open opens the table at path, or creates it if there is no such file. Its error wraps ErrLocked,
// ErrUnreadable or an error of the operating system. Two processes must not create one table at once.
//
// It looks only at the file's headers and length. Verify looks at the rest.
func Open(path string, durability Durability) (*Table, error) {
	err := checkHeaders(path)
	if errors.Is(err, fs.ErrNotExist) {
		err = create(path, durability)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}

	table, err := openFile(path, durability)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, classifyOpenError(err))
	}
	return table, nil
}

// unfinishedSuffix follows the name of a file that is still being made.
const unfinishedSuffix = ".new"

// create makes an empty table under another name first. So a file at path was whole once, and one that
// is not whole now is damaged, and was not merely left by a crash.
func create(path string, durability Durability) error {
	unfinished := path + unfinishedSuffix
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	table, err := openFile(unfinished, durability)
	if err != nil {
		return err
	}
	if err := table.db.Close(); err != nil {
		return err
	}

	if err := os.Rename(unfinished, path); err != nil {
		return err
	}
	if durability == PowerLoss {
		return syncFolder(filepath.Dir(path))
	}
	return nil
}

// syncFolder makes a new name in a folder survive a loss of power.
func syncFolder(path string) error {
	folder, err := os.Open(path)
	if err != nil {
		return err
	}
	_ = folder.Sync() // Some file systems cannot do this, and keep names in order without it.
	return folder.Close()
}

func openFile(path string, durability Durability) (*Table, error) {
	table := &Table{path: path}
	err := table.guard(func() error {
		var err error
		table.db, err = bbolt.Open(path, 0o600, &bbolt.Options{
			Timeout:      lockTimeout,
			NoSync:       durability == ProcessKill,
			NoGrowSync:   durability == ProcessKill,
			NoStatistics: true,
			OpenFile: func(name string, flag int, mode os.FileMode) (*os.File, error) {
				file, err := os.OpenFile(name, flag, mode)
				table.file = file
				return file, err
			},
		})
		if err != nil {
			return err
		}
		return table.start()
	})
	if err == nil {
		return table, nil
	}

	if table.db != nil {
		_ = table.Close() // The first error says more.
	}
	return nil, err
}

// newFileCommit is the id of the last transaction in a file to which nothing was ever written.
const newFileCommit = 1

// start notes the file's last transaction, and gives a new file its bucket.
func (t *Table) start() error {
	err := t.db.View(func(tx *bbolt.Tx) error {
		t.lastCommit.Store(int64(tx.ID()))
		return nil
	})
	if err != nil || t.lastCommit.Load() > newFileCommit {
		return err
	}

	return t.db.Update(func(tx *bbolt.Tx) error {
		_, err := tx.CreateBucket(bucketName)
		return err
	})
}

// classifyOpenError tells a locked or damaged file from a full disk or a missing permission.
func classifyOpenError(err error) error {
	if errors.Is(err, bolterrors.ErrTimeout) {
		return ErrLocked
	}

	_, isSystemError := errors.AsType[syscall.Errno](err)
	if isSystemError || errors.Is(err, ErrUnreadable) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrUnreadable, err)
}
