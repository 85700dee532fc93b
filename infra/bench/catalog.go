package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"toolgate/internal/contract"
	"toolgate/internal/state/store/bolt"
)

const (
	catalogTools = 10_000
	// catalogRoundTrip stands for DynamoDB's time. Moto is far too slow to take ten changes a second at this size.
	catalogRoundTrip = 5 * time.Millisecond
)

// catalogBench is a large catalog, on which gateways in this process are started.
type catalogBench struct {
	*bench
	catalog *bolt.Table
	calls   *bolt.Table
	servers []*httptest.Server
	// token is that of a key for the tools.
	token string
}

// instance is one gateway of a catalogBench, with the table that it alone uses.
type instance struct {
	admin  *client
	caller *client
	table  *meteredTable
}

// measureCatalog prints what changes cost beside many tools, counted at the store.
func (b *bench) measureCatalog() error {
	catalog, err := bolt.Open(b.path("catalog.db"), bolt.ProcessKill)
	if err != nil {
		return err
	}
	defer catalog.Close()
	calls, err := bolt.Open(b.path("calls.db"), bolt.ProcessKill)
	if err != nil {
		return err
	}
	defer calls.Close()

	c := &catalogBench{bench: b, catalog: catalog, calls: calls}
	defer c.close()
	c.token, err = c.start(0).admin.publish(b.upstream, workload{tools: catalogTools})
	if err != nil {
		return err
	}

	printHeading("Beside 10,000 tools", "Measured")
	for _, measure := range []func() error{c.printActivation, c.printListsAmidChanges, c.printDrafts} {
		if err := measure(); err != nil {
			return err
		}
	}
	return nil
}

// start returns an instance that has read nothing yet.
func (c *catalogBench) start(roundTrip time.Duration) *instance {
	table := newMeteredTable(c.catalog, roundTrip)
	server := httptest.NewServer(newInstance(table, c.calls).All())
	c.servers = append(c.servers, server)
	return &instance{admin: newClient(server.URL, rootToken), caller: newClient(server.URL, c.token), table: table}
}

func (c *catalogBench) close() {
	for _, server := range c.servers {
		server.Close()
	}
}

// itemsReadBy returns how many items the instance reads for a request.
func (i *instance) itemsReadBy(request func() error) (int64, error) {
	before := i.table.itemsRead.Load()
	err := request()
	return i.table.itemsRead.Load() - before, err
}

// smallService has one tool, whose name is different in each version.
func (c *catalogBench) smallService(version int) string {
	const format = `{"service":"small","version":"%[1]d","base_url":%[2]q,"operations":[` +
		`{"id":"get","tool":"small_%[1]d","purpose":"Get.","method":"GET","path":"/"}]}`
	return fmt.Sprintf(format, version, c.upstream)
}

func (i *instance) activateSmall(version int) error {
	path := fmt.Sprintf("/versions/small/%d/activate", version)
	return i.admin.admin(http.MethodPost, path, `{"allow_breaking":true}`)
}

func (c *catalogBench) printActivation() error {
	warm := c.start(0)
	if err := warm.admin.publishVersion("small/1", c.smallService(1)); err != nil {
		return err
	}
	if _, err := warm.caller.list(catalogTools); err != nil {
		return err
	}

	cold := c.start(0)
	activation, err := cold.itemsReadBy(func() error {
		return cold.activateSmall(1)
	})
	if err != nil {
		return err
	}
	nextList, err := warm.itemsReadBy(func() error {
		_, err := warm.caller.list(catalogTools + 1)
		return err
	})
	fmt.Printf("| Items read to activate a service of one tool, on a new instance | %d |\n", activation)
	fmt.Printf("| Items read for the next list, with all its pages | %d |\n", nextList)
	return err
}

// churn renames the small service's tool ten times a second, each time to the name of a later version.
type churn struct {
	// begun and done are the last versions whose activation has begun and has ended.
	begun atomic.Int64
	done  atomic.Int64
}

const churnVersions = 150

func (ch *churn) run(ctx context.Context, by *instance) error {
	ticks := time.NewTicker(time.Second / 10)
	defer ticks.Stop()
	for version := 2; version <= churnVersions && ctx.Err() == nil; version++ {
		<-ticks.C
		ch.begun.Store(int64(version))
		if err := by.activateSmall(version); err != nil {
			return err
		}
		ch.done.Store(int64(version))
	}
	return nil
}

// checkedList fails unless a list has every tool, and the small service as it stood while the list was made.
func (ch *churn) checkedList(of *instance) (float64, error) {
	oldest := ch.done.Load()
	names, took, err := of.caller.listNames()
	if err != nil {
		return 0, err
	}
	if len(names) != catalogTools+1 {
		return 0, fmt.Errorf("a list has %d tools", len(names))
	}

	var version int64
	last := names[catalogTools]
	_, _ = fmt.Sscanf(last, "small_%d", &version) // Another name gives 0.
	if version < oldest || version > ch.begun.Load() {
		return 0, fmt.Errorf("a list has %s, after version %d was active", last, oldest)
	}
	return took, nil
}

func (c *catalogBench) printListsAmidChanges() error {
	setUp := c.start(0)
	for version := 2; version <= churnVersions; version++ {
		if err := setUp.admin.publishVersion(fmt.Sprint("small/", version), c.smallService(version)); err != nil {
			return err
		}
	}

	var ch churn
	ch.begun.Store(1)
	ch.done.Store(1)
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	changer := c.start(catalogRoundTrip)
	ended := make(chan error, 1)
	started := time.Now()
	go func() {
		ended <- ch.run(ctx, changer)
	}()

	lister := c.start(catalogRoundTrip)
	var times []float64
	var coldItems int64
	for len(ended) == 0 {
		took, err := ch.checkedList(lister)
		if err != nil {
			stop()
			return errors.Join(err, <-ended)
		}
		if len(times) == 0 {
			coldItems = lister.table.itemsRead.Load()
		}
		times = append(times, took)
	}

	rate := (churnVersions - 1) / time.Since(started).Seconds()
	warmItems := float64(lister.table.itemsRead.Load()-coldItems) / float64(len(times)-1)
	fmt.Printf("| Lists while another service changes %.1f times a second, all whole and current | %d |\n",
		rate, len(times))
	fmt.Printf("| The first of those, on a new instance | %.0f ms, %d items |\n", times[0], coldItems)
	fmt.Printf("| The others, as the median and the mean | %.0f ms, %.0f items |\n", median(times[1:]), warmItems)
	return <-ended
}

// largeDraft is all but as large as a version can be.
func (c *catalogBench) largeDraft(edition int) string {
	const operation = `{"id":"op%d","purpose":"Get.","method":"GET","path":"/",` +
		`"input_schema":{"type":"object","description":%q}}`
	padding := strings.Repeat("x", 1950)
	operations := make([]string, contract.MaxOperations)
	for i := range operations {
		operations[i] = fmt.Sprintf(operation, i, padding)
	}
	return fmt.Sprintf(`{"service":"draft","version":"1","title":"Edition %d","base_url":%q,"operations":[%s]}`,
		edition, c.upstream, strings.Join(operations, ","))
}

func (c *catalogBench) printDrafts() error {
	const editions = 6
	author := c.start(0)
	var stored []int
	for edition := range editions {
		if err := author.admin.admin(http.MethodPost, "/versions", c.largeDraft(edition)); err != nil {
			return err
		}
		stored = append(stored, author.table.storedBytes())
	}
	if err := author.admin.admin(http.MethodDelete, "/versions/draft/1", ""); err != nil {
		return err
	}

	fmt.Printf("| Stored after each of %d saves of a draft of %.1f MiB, at most | %.1f MiB |\n",
		editions, float64(len(c.largeDraft(0)))/bytesPerMiB, float64(slices.Max(stored))/bytesPerMiB)
	fmt.Printf("| Stored once it is deleted, which is the events | %d bytes |\n", author.table.storedBytes())
	return nil
}
