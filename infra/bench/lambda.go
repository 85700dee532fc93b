package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/app/server"
	"toolgate/internal/base/identity"
	"toolgate/internal/rig"
	"toolgate/internal/state/store"
)

// lambdaTools is how many tools the function serves.
const lambdaTools = 1000

// measureLambda runs the mcp function under the emulator, on moto. It prints one table of starts,
// and one of what requests cost on DynamoDB.
func (b *bench) measureLambda() error {
	moto, err := rig.StartMoto()
	if err != nil {
		return err
	}
	defer moto.Kill()

	catalog, err := rig.NewTable(moto.URL, "catalog")
	if err != nil {
		return err
	}
	calls, err := rig.NewTable(moto.URL, "calls")
	if err != nil {
		return err
	}
	token, err := b.publishInto(catalog, calls)
	if err != nil {
		return err
	}

	// Only the function goes through the proxy, so that the proxy records only its requests.
	proxy := &rig.DynamoProxy{Target: moto.URL}
	proxyServer := httptest.NewServer(proxy)
	defer proxyServer.Close()
	env := rig.AWSEnv(proxyServer.URL, "mcp")
	env = append(env, app.EnvCatalogTable+"="+catalog.Name, app.EnvCallsTable+"="+calls.Name)

	if err := b.printStarts(env); err != nil {
		return err
	}
	return b.printRequestCosts(env, token, proxy)
}

// publishInto stores the function's tools in its tables, and returns the token of a key for them.
func (b *bench) publishInto(catalog, calls store.Table) (string, error) {
	server := httptest.NewServer(newInstance(catalog, calls).Admin())
	defer server.Close()

	// Moto copies a table for each step of a transaction, so publishing takes it minutes.
	c := newClient(server.URL, rootToken)
	c.http.Timeout = 15 * time.Minute
	return c.publish(b.upstream, workload{tools: lambdaTools})
}

// newInstance returns a gateway in this process, which takes rootToken.
func newInstance(catalog, calls store.Table) *server.Server {
	settings := &app.Settings{AdminTokenHash: identity.Hash(rootToken), Retention: time.Hour}
	backends := app.Backends{Catalog: catalog, Calls: calls, Log: slog.New(slog.DiscardHandler)}
	return server.New(settings, backends)
}

// printStarts compares the size and the cold start of the mcp function with those of an empty one.
func (b *bench) printStarts(env []string) error {
	printHeading("Function", "Binary, MiB", "Start to first reply, ms")

	for _, name := range []string{"empty", "mcp"} {
		binary, err := os.Stat(b.path(name))
		if err != nil {
			return err
		}
		took, err := repeat(b.passes, func() (float64, error) {
			return timeColdStart(b.path(name), env)
		})
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f | %.0f |\n", name, float64(binary.Size())/bytesPerMiB, took)
	}
	return nil
}

// timeColdStart times a function's first reply. The request is one that needs no store, as moto
// would take far longer than the start.
func timeColdStart(bootstrap string, env []string) (float64, error) {
	function, err := rig.StartFunction(bootstrap, env, &rig.Log{})
	if err != nil {
		return 0, err
	}
	defer function.Kill()

	start := time.Now()
	_, err = function.Invoke([]byte(`{"rawPath":"/mcp"}`))
	return millisecondsSince(start), err
}

// printRequestCosts takes one instance of the function from cold to warm, and prints what a request
// costs at each step.
func (b *bench) printRequestCosts(env []string, token string, proxy *rig.DynamoProxy) error {
	function, err := rig.StartFunction(b.path("mcp"), env, &rig.Log{})
	if err != nil {
		return err
	}
	defer function.Kill()
	apiGateway := httptest.NewServer(function)
	defer apiGateway.Close()

	c := newClient(apiGateway.URL, token)
	list := func() (float64, error) {
		return c.list(lambdaTools)
	}
	steps := []struct {
		name    string
		times   int
		request measurement
	}{
		{name: "Start to first call", times: 1, request: c.call},
		{name: "Warm call", times: 200, request: c.call},
		{name: "Cold list", times: 1, request: list},
		{name: "Warm list", times: 50, request: list},
	}

	printHeading("Request", "ms, with moto", "DynamoDB requests", "Read units", "Write units",
		"Peak memory so far, MiB")

	for _, step := range steps {
		took, err := repeat(step.times, step.request)
		if err != nil {
			return err
		}
		cost := averageCost(proxy.Drain(), step.times)
		peak, err := bootstrapPeakMiB(function)
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.0f | %d | %d | %d | %.0f |\n",
			step.name, took, cost.requests, cost.readUnits, cost.writeUnits, peak)
	}
	return nil
}

// dynamoCost is what one request to the function asks of DynamoDB.
type dynamoCost struct {
	requests   int
	readUnits  int
	writeUnits int
}

// averageCost divides the requests that DynamoDB got by the number that the function got. PutItem
// is the only write that the function makes here.
func averageCost(requests []*rig.DynamoRequest, times int) dynamoCost {
	readUnits := 0
	writeUnits := 0
	for _, request := range requests {
		if request.Operation == "PutItem" {
			writeUnits += request.Units
		} else {
			readUnits += request.Units
		}
	}

	return dynamoCost{
		requests:   len(requests) / times,
		readUnits:  readUnits / times,
		writeUnits: writeUnits / times,
	}
}

// bootstrapPeakMiB returns the peak memory of the function itself, which is the emulator's one child.
func bootstrapPeakMiB(function *rig.Function) (float64, error) {
	children := function.Children()
	if len(children) == 0 {
		return 0, errors.New("the function is not running")
	}
	return peakMiB(children[0]), nil
}
