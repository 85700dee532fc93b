package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"toolgate/internal/app"
	"toolgate/internal/entry/adminclient"
)

// This file chooses the gateway and the token that a command uses: those in the settings, or a local server's.

// findURL returns the gateway's base URL.
func findURL() (string, error) {
	settings, err := readSettings()
	if err != nil {
		return "", err
	}
	return chooseURL(settings, localServer(settings.URL))
}

// chooseURL takes the URL in the settings, or the local server's, or else the default one. It makes no
// such guess where a server was killed, since another program may have its port now.
func chooseURL(settings *app.Settings, local notice) (string, error) {
	url := cmp.Or(settings.URL, local.URL)
	if url != "" {
		return url, nil
	}
	killed := readNotices()
	if len(killed) > 0 {
		return "", notServing(killed[0])
	}
	return "http://" + defaultAddr, nil
}

// findGateway returns the gateway's base URL and an admin token for it. It gives a local server's token
// to that server alone.
func findGateway() (adminclient.Gateway, error) {
	settings, err := readSettings()
	if err != nil {
		return adminclient.Gateway{}, err
	}
	local := localServer(settings.URL)
	url, err := chooseURL(settings, local)
	if err != nil {
		return adminclient.Gateway{}, err
	}

	gateway := adminclient.Gateway{URL: url, Token: settings.AdminToken}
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
