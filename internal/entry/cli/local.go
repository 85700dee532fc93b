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
)

// How commands find a `serve` on this machine.

const (
	defaultAddr = "127.0.0.1:8080"
	tokenFile   = "admin-token"
	// noticeFile lies in the default data folder, whatever folder the server uses.
	noticeFile = "serving.json"
	// maxNotices bounds what killed servers leave behind.
	maxNotices = 8
)

// notice says where a server is.
type notice struct {
	URL  string `json:"url"`
	Data string `json:"data"`
}

func defaultDataDir() (string, error) {
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return filepath.Join(dir, "toolgate"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "toolgate"), err
}

// readNotices lists the servers that have started and not stopped, the last to start first.
func readNotices() (all []notice) {
	if dir, err := defaultDataDir(); err == nil {
		data, _ := os.ReadFile(filepath.Join(dir, noticeFile))
		_ = json.Unmarshal(data, &all)
	}
	return all
}

func writeNotices(all []notice) error {
	dir, err := defaultDataDir()
	if err != nil {
		return err
	}
	data, _ := json.Marshal(all[:min(len(all), maxNotices)])
	return errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(filepath.Join(dir, noticeFile), data, 0o600))
}

// localServer returns the server at url, or with no url the last to start; else the zero notice.
func localServer(url string) notice {
	for _, n := range readNotices() {
		if url == "" || url == n.URL {
			return n
		}
	}
	return notice{}
}

// others leaves out any earlier server with this one's address or folder, which must have been killed.
func (n notice) others() []notice {
	return slices.DeleteFunc(readNotices(), func(other notice) bool { return other.URL == n.URL || other.Data == n.Data })
}

func (n notice) post() error { return writeNotices(append([]notice{n}, n.others()...)) }

func (n notice) remove() { _ = writeNotices(n.others()) } // a notice left behind only fails to connect

// readToken returns the token that a file holds, or "" if there is no such file.
func readToken(path string) (string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return strings.TrimSpace(string(data)), err
}

func writeToken(path, token string) error { return os.WriteFile(path, []byte(token+"\n"), 0o600) }

// findURL returns the gateway's base URL.
func findURL() (string, error) {
	s, err := readSettings()
	return cmp.Or(s.URL, localServer("").URL, "http://"+defaultAddr), err
}

// findGateway gives a local server's token to that server alone.
func findGateway() (url, token string, err error) {
	s, err := readSettings()
	if err != nil {
		return "", "", err
	}
	local := localServer(s.URL)
	url, token = cmp.Or(s.URL, local.URL, "http://"+defaultAddr), s.AdminToken
	if token == "" && url == local.URL {
		token, err = readToken(filepath.Join(local.Data, tokenFile))
	}
	switch {
	case err != nil || token != "":
		return url, token, err
	case s.URL == "" && local.URL == "":
		return "", "", errors.New("no gateway is running here: start `toolgate serve`, or set TOOLGATE_URL and TOOLGATE_ADMIN_TOKEN")
	}
	return "", "", errors.New("set TOOLGATE_ADMIN_TOKEN to the admin token of " + url)
}
