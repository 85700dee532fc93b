package main

import (
	"fmt"
	"net/http"
	"strings"

	"toolgate/internal/contract"
)

// publish puts a workload behind a Toolgate, and returns the token of a key that may call
// its tools. The client must have the root token.
func (c *client) publish(upstream string, w workload) (string, error) {
	host := strings.TrimPrefix(upstream, "http://")
	if err := c.admin(http.MethodPut, "/hosts/"+host, `{"private":true,"http":true}`); err != nil {
		return "", err
	}

	// One service holds only so many operations, so many tools take several.
	for first := 0; first < w.tools; first += contract.MaxOperations {
		end := min(first+contract.MaxOperations, w.tools)
		name := fmt.Sprint("s", first)
		if err := c.publishService(name, w.serviceDocument(name, upstream, first, end)); err != nil {
			return "", err
		}
	}

	if w.everythingOn {
		if err := c.admin(http.MethodPut, "/toolsets/"+toolset, `{"tools":["get_*"]}`); err != nil {
			return "", err
		}
	}

	var key struct{ Token string }
	_, err := send(c, http.MethodPost, "/admin/keys", `{"user":"bench"}`, &key)
	return key.Token, err
}

// publishService takes version 1 of a service from its document to tools that can be called.
func (c *client) publishService(name, document string) error {
	if err := c.publishVersion(name+"/1", document); err != nil {
		return err
	}
	return c.admin(http.MethodPost, "/versions/"+name+"/1/activate", "")
}

// publishVersion stores and publishes a document. The version is given as SERVICE/VERSION.
func (c *client) publishVersion(version, document string) error {
	if err := c.admin(http.MethodPost, "/versions", document); err != nil {
		return err
	}
	return c.admin(http.MethodPost, "/versions/"+version+"/publish", "")
}

// admin makes a request to the admin API, of which only the success matters.
func (c *client) admin(method, path, body string) error {
	var ignored struct{}
	_, err := send(c, method, "/admin"+path, body, &ignored)
	return err
}
