package main

import (
	"errors"
	"fmt"
	"log/slog"
	"net/http/httptest"
	"os"
	"time"

	"toolgate/internal/app"
	"toolgate/internal/base/identity"
	"toolgate/internal/rig"
)

const lambdaTools = 1000

func (b *bench) lambda() error {
	moto, err := rig.StartMoto()
	if err != nil {
		return err
	}
	defer moto.Kill()
	catalog, errCatalog := rig.NewTable(moto.URL, "catalog")
	calls, errCalls := rig.NewTable(moto.URL, "calls")
	if err := errors.Join(errCatalog, errCalls); err != nil {
		return err
	}
	admin := httptest.NewServer(app.New(&app.Settings{AdminTokenHash: identity.Hash(rootToken)},
		app.Backends{Catalog: catalog, Calls: calls, Log: slog.Default()}).Admin())
	defer admin.Close()
	patient := *httpClient // moto copies a table for each step of a transaction
	httpClient.Timeout = 15 * time.Minute
	token, err := client{admin.URL, rootToken}.publish(b.upstream, lambdaTools)
	if *httpClient = patient; err != nil {
		return err
	}
	proxy := &rig.DynamoProxy{Target: moto.URL}
	dynamo := httptest.NewServer(proxy)
	defer dynamo.Close()
	env := append(rig.AWSEnv(dynamo.URL, "mcp"), app.EnvCatalogTable+"="+catalog.Name, app.EnvCallsTable+"="+calls.Name)

	fmt.Println("\n| Function | Binary, MiB | Start to first reply, ms |\n|---|---|---|")
	for _, name := range []string{"empty", "mcp"} {
		if err := b.timeStart(name, env); err != nil {
			return err
		}
	}
	return b.countRequests(env, token, proxy)
}

// timeStart times a request that needs no store, as moto would take far longer than the start.
func (b *bench) timeStart(name string, env []string) error {
	binary, err := os.Stat(b.dir + "/" + name)
	if err != nil {
		return err
	}
	ms, err := repeat(b.passes, func() (float64, error) {
		f, err := rig.StartFunction(b.dir+"/"+name, env, &rig.Log{})
		if err != nil {
			return 0, err
		}
		defer f.Kill()
		start := time.Now()
		_, err = f.Invoke([]byte(`{"rawPath":"/mcp"}`))
		return since(start), err
	})
	fmt.Printf("| %s | %.1f | %.0f |\n", name, float64(binary.Size())/(1<<20), ms)
	return err
}

func (b *bench) countRequests(env []string, token string, proxy *rig.DynamoProxy) error {
	f, err := rig.StartFunction(b.dir+"/mcp", env, &rig.Log{})
	if err != nil {
		return err
	}
	defer f.Kill()
	front := httptest.NewServer(f)
	defer front.Close()
	c := client{front.URL, token}
	list := func() (float64, error) { return c.list(lambdaTools) }
	fmt.Println("\n| Request | ms, with moto | DynamoDB requests | Read units | Write units | Peak memory so far, MiB |\n|---|---|---|---|---|---|")
	for _, step := range []struct {
		name    string
		times   int
		request func() (float64, error)
	}{{"Start to first call", 1, c.call}, {"Warm call", 200, c.call}, {"Cold list", 1, list}, {"Warm list", 50, list}} {
		ms, err := repeat(step.times, step.request)
		if err != nil {
			return err
		}
		requests, units := proxy.Drain(), map[bool]int{}
		for _, r := range requests {
			units[r.Operation == "PutItem"] += r.Units
		}
		fmt.Printf("| %s | %.0f | %d | %d | %d | %.0f |\n", step.name, ms, len(requests)/step.times, units[false]/step.times, units[true]/step.times, rig.Status(f.Children()[0], "VmHWM")/1024)
	}
	return nil
}
