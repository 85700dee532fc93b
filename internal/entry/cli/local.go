package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"toolgate/internal/entry/adminclient"
)

// Commands need no settings to find a `toolgate serve` on the same machine. Each server adds a notice to
// a file when it starts, and removes it when it stops. The notice leads to its data folder, which holds
// its admin token.

const (
	defaultAddr = "127.0.0.1:8080"
	// tokenFile lies in the server's own data folder.
	tokenFile = "admin-token"
	// noticeFile lies in the default data folder, whatever folder a server uses.
	noticeFile = "serving.json"
	// maxNotices bounds what killed servers leave behind.
	maxNotices = 8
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

func (n notice) post() error {
	return writeNotices(append([]notice{n}, n.others()...))
}

func (n notice) remove() {
	_ = writeNotices(n.others()) // A notice that is left behind only makes a command fail to connect.
}

// localServer returns the notice of the server at url, or for "" that of the last one to start. If there
// is none, its fields are empty.
func localServer(url string) notice {
	for _, n := range readNotices() {
		if url == "" || url == n.URL {
			return n
		}
	}
	return notice{}
}

// readToken returns the token that a file holds, or "" if there is no such file.
func readToken(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(data)), err
}

func writeToken(path, token string) error {
	return os.WriteFile(path, []byte(token+"\n"), 0o600)
}

// findURL returns the gateway's base URL.
func findURL() (string, error) {
	settings, err := readSettings()
	if err != nil {
		return "", err
	}
	return cmp.Or(settings.URL, localServer("").URL, "http://"+defaultAddr), nil
}

// findGateway returns the gateway's base URL and an admin token for it. It gives a local server's token
// to that server alone.
func findGateway() (adminclient.Gateway, error) {
	settings, err := readSettings()
	if err != nil {
		return adminclient.Gateway{}, err
	}
	local := localServer(settings.URL)
	gateway := adminclient.Gateway{
		URL:   cmp.Or(settings.URL, local.URL, "http://"+defaultAddr),
		Token: settings.AdminToken,
	}
	if gateway.Token == "" && gateway.URL == local.URL {
		gateway.Token, err = readToken(filepath.Join(local.Data, tokenFile))
		if err != nil {
			return adminclient.Gateway{}, err
		}
	}

	switch {
	case gateway.Token != "":
		return gateway, nil
	case settings.URL == "" && local.URL == "":
		return adminclient.Gateway{}, errors.New(
			"no gateway is running here: start `toolgate serve`, or set TOOLGATE_URL and TOOLGATE_ADMIN_TOKEN")
	default:
		return adminclient.Gateway{}, errors.New("set TOOLGATE_ADMIN_TOKEN to the admin token of " + gateway.URL)
	}
}
