package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
)

// How commands find a `serve` on this machine.

const (
	defaultAddr = "127.0.0.1:8080"
	tokenFile   = "admin-token"
	// noticeFile lies in the default data folder, whatever folder the server uses.
	noticeFile = "serving.json"
)

// notice says where the server that started last is.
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

// readNotice returns the zero notice if no server is running.
func readNotice() (n notice) {
	if dir, err := defaultDataDir(); err == nil {
		data, _ := os.ReadFile(filepath.Join(dir, noticeFile))
		_ = json.Unmarshal(data, &n)
	}
	return n
}

// post puts the notice up, and returns what takes it down.
func (n notice) post() (remove func(), err error) {
	dir, err := defaultDataDir()
	path := filepath.Join(dir, noticeFile)
	if err == nil {
		data, _ := json.Marshal(n)
		err = errors.Join(os.MkdirAll(dir, 0o700), os.WriteFile(path, data, 0o600))
	}
	return func() {
		if readNotice() == n {
			_ = os.Remove(path)
		}
	}, err
}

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
	return cmp.Or(s.URL, readNotice().URL, "http://"+defaultAddr), err
}

// findGateway gives the local server's token to the local server alone.
func findGateway() (url, token string, err error) {
	s, err := readSettings()
	if err != nil {
		return "", "", err
	}
	local := readNotice()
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
