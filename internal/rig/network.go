package rig

import (
	"fmt"
	"math/rand/v2"
	"net"
	"net/http"
	"sync"
)

// httpClient has a transport of its own, because closing any httptest server closes the idle
// connections of the default one, whichever test is about to use them.
var httpClient = &http.Client{Transport: &http.Transport{}}

// FreeAddr takes its ports from below those that Linux and macOS hand out for port 0. Otherwise a
// parallel test's server could be given the port before the process that it is meant for listens.
const (
	firstPort = 20000
	portCount = 12000
)

// triedAddrs is the set of addresses that FreeAddr has returned or found in use.
var triedAddrs sync.Map

// FreeAddr returns a loopback address on which nothing listens, and never the same one twice.
// It panics if it finds none.
func FreeAddr() string {
	const attempts = 1000

	var lastErr error
	for range attempts {
		addr := fmt.Sprintf("127.0.0.1:%d", firstPort+rand.IntN(portCount))
		if _, tried := triedAddrs.LoadOrStore(addr, true); tried {
			continue
		}

		listener, err := net.Listen("tcp", addr)
		if err != nil {
			lastErr = err
			continue
		}
		_ = listener.Close()
		return addr
	}
	panic(fmt.Sprintf("no loopback port is free: %v", lastErr))
}
