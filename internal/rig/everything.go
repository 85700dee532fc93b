package rig

import (
	"net"
	"net/url"
	"testing"
)

// onLoopback is run before server-everything, which takes only a port and would listen on every interface.
const onLoopback = `
import net from "node:net";
const listen = net.Server.prototype.listen;
net.Server.prototype.listen = function (port, ...rest) {
	return listen.call(this, Number(port), "127.0.0.1", ...rest);
};`

// StartEverything runs the MCP project's sample server until the test ends. It returns the server's endpoint, and
// what it logs. No test may call its tool gzip-file-as-resource, which fetches from the internet.
func StartEverything(t testing.TB) (string, *Log) {
	t.Helper()
	Need(t, Node, Everything)

	addr := FreeAddr()
	_, port, _ := net.SplitHostPort(addr)
	output := &Log{}
	server, err := Start(addr, []string{"PORT=" + port}, output, Node.Path(),
		"--import", "data:text/javascript,"+url.PathEscape(onLoopback), Everything.Path(), "streamableHttp")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Kill)
	return server.URL + "/mcp", output
}
