package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/gofrs/flock"

	"toolgate/internal/base/identity"
)

// Commands need no settings to find a `toolgate serve` on the same machine. Each server adds a notice to
// a file when it starts, and removes it when it stops. The notice leads to its data folder, which holds
// its admin token.
//
// A server that is killed leaves its notice behind, and any program may then take its port. So a server
// also holds a lock while it listens, which the system releases however it ends. A notice counts only
// while its lock is held.

const (
	defaultAddr = "127.0.0.1:8080"
	// tokenFile lies in the server's own data folder.
	tokenFile = "admin-token"
	// noticeFile lies in the default data folder, whatever folder a server uses.
	noticeFile = "serving.json"
	// maxNotices bounds what killed servers leave behind.
	maxNotices = 8

	// A command that tests a lock holds it for a moment, so a server that wants it tries more than once.
	lockPatience = time.Second
	lockInterval = 5 * time.Millisecond
)

// notice says where a server is.
type notice struct {
	URL string `json:"url"`
	// Data is its data folder.
	Data string `json:"data"`
}

func defaultDataDir() (string, error) {
	dataHome := os.Getenv("XDG_DATA_HOME")
	if dataHome != "" {
		return filepath.Join(dataHome, "toolgate"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", err
	}
	return filepath.Join(home, ".local", "share", "toolgate"), nil
}

// readNotices lists the servers that have started and not stopped, the last to start first. A file that
// cannot be read lists none.
func readNotices() []notice {
	dir, err := defaultDataDir()
	if err != nil {
		return nil
	}
	data, err := os.ReadFile(filepath.Join(dir, noticeFile))
	if err != nil {
		return nil
	}
	var notices []notice
	if err := json.Unmarshal(data, &notices); err != nil {
		return nil
	}
	return notices
}

func writeNotices(notices []notice) error {
	dir, err := defaultDataDir()
	if err != nil {
		return err
	}
	data, err := json.Marshal(notices[:min(len(notices), maxNotices)])
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, noticeFile), data, 0o600)
}

// others lists the other servers. One with this one's address or folder must have been killed, and is
// left out.
func (n notice) others() []notice {
	return slices.DeleteFunc(readNotices(), func(other notice) bool {
		return other.URL == n.URL || other.Data == n.Data
	})
}

// lockPath names the address too, since a later server may use the same folder on another port.
func (n notice) lockPath() string {
	return filepath.Join(n.Data, fmt.Sprintf("serving-%.16s.lock", identity.Hash(n.URL)))
}

// isServing reports whether the server that wrote the notice still listens. In any doubt, it does not.
func (n notice) isServing() bool {
	lock := flock.New(n.lockPath(), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	wasFree, err := lock.TryRLock()
	return err == nil && !wasFree
}

// post takes the notice's lock and adds the notice. The server must already listen, and must call the
// function that post returns before it stops listening.
func (n notice) post(ctx context.Context) (func(), error) {
	for _, killed := range readNotices() {
		if killed.Data == n.Data && !killed.isServing() {
			_ = os.Remove(killed.lockPath()) // It is empty, and does no harm if it stays.
		}
	}

	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(n.lockPath())
	if _, err := lock.TryLockContext(ctx, lockInterval); err != nil {
		return func() {}, err
	}

	withdraw := func() {
		// Whatever is left behind counts for nothing once the lock is free.
		_ = writeNotices(n.others())
		_ = os.Remove(n.lockPath())
		_ = lock.Close()
	}
	return withdraw, writeNotices(append([]notice{n}, n.others()...))
}

// localServer returns the notice of the running server at url, or for "" that of the last one to start.
// If there is none, its fields are empty.
func localServer(url string) notice {
	for _, n := range readNotices() {
		isWanted := url == "" || url == n.URL
		if isWanted && n.isServing() {
			return n
		}
	}
	return notice{}
}

// watchLocalServer is for a command that goes on sending requests. It returns a function that fails once
// the local server that the command uses has stopped. If the command uses none, it never fails.
func watchLocalServer() func() error {
	var local notice
	if settings, err := readSettings(); err == nil {
		local = localServer(settings.URL)
	}
	return func() error {
		if local.URL == "" || local.isServing() {
			return nil
		}
		return notServing(local)
	}
}

func notServing(n notice) error {
	return fmt.Errorf("no gateway is running here: the one at %s has stopped, so nothing is sent to its port\n"+
		"start `toolgate serve` again, or set TOOLGATE_URL and TOOLGATE_ADMIN_TOKEN", n.URL)
}
