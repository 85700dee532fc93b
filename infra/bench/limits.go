package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
	"toolgate/internal/contract"
	"toolgate/internal/state/store/bolt"
)

// measureLimits prints what old records and large replies cost `toolgate serve`.
func (b *bench) measureLimits() error {
	if err := b.printAfterExpiry(); err != nil {
		return err
	}
	return b.printLargeReplies()
}

// manyRecords is how many a store has in printAfterExpiry.
const manyRecords = 345_000

// agedStore is a store with some records that have expired, and some that have not.
type agedStore struct {
	name    string
	expired int
	kept    int
}

var agedStores = []agedStore{
	{name: "New"},
	{name: "345,000 records have expired", expired: manyRecords},
	{name: "345,000 have expired, and as many have not", expired: manyRecords, kept: manyRecords},
}

// The figures of a call from a single caller, whose record shares its write with no other.
const (
	cpuAlone     figure = "CPU a call, one caller, ms"
	writtenAlone figure = "Written a call, to files and sockets, KiB"
)

func (b *bench) printAfterExpiry() error {
	log, err := os.Create(b.path("aged.log"))
	if err != nil {
		return err
	}
	defer log.Close()

	var subjects []*subject
	for _, aged := range agedStores {
		s, err := b.toolgate(workload{tools: 10})
		if err != nil {
			return err
		}
		defer s.stop()
		if err := aged.writeInto(s.data); err != nil {
			return err
		}
		if err := s.measureStart(log); err != nil {
			return err
		}
		subjects = append(subjects, s)
	}

	if err := takeTurns(subjects, b.passes, (*subject).measureAlone); err != nil {
		return err
	}

	printHeading("The embedded store", string(cpuAlone), string(writtenAlone))
	for i, s := range subjects {
		fmt.Printf("| %s | %.3g | %.1f |\n",
			agedStores[i].name, median(s.samples[cpuAlone]), median(s.samples[writtenAlone]))
	}
	return nil
}

// writeInto stores the records in a data folder, and then sweeps it as `toolgate serve` does each hour.
func (aged agedStore) writeInto(data string) error {
	ctx := context.Background()
	table, err := bolt.OpenSpooled(ctx, filepath.Join(data, "calls.db"), slog.Default())
	if err != nil {
		return err
	}
	defer table.Close()

	const retention = 24 * time.Hour
	records := audit.Records{Table: table, Retention: retention}
	for i := range aged.expired + aged.kept {
		arrived := time.Now()
		if i < aged.expired {
			arrived = arrived.Add(-2 * retention)
		}
		err := records.Put(ctx, &audit.Record{
			TraceID:   audit.NewTraceID(arrived),
			Time:      arrived,
			User:      "bench",
			Tool:      measuredTool,
			Service:   "s0",
			Version:   "1",
			Operation: "g00005",
			Digest:    contract.Digest(nil),
			Code:      toolerr.OK,
		})
		if err != nil {
			return err
		}
	}
	return table.Sweep(ctx, time.Now())
}

// measureAlone samples what calls cost when they come one at a time. They are enough to fill the spool twice.
func (s *subject) measureAlone() error {
	const calls = 2500
	written := writtenKiB(s.process.PID)
	cpu, err := s.cpuOf(func() error {
		_, err := repeat(calls, s.client().call)
		return err
	})
	s.addSample(cpuAlone, cpu/calls)
	s.addSample(writtenAlone, (writtenKiB(s.process.PID)-written)/calls)
	return err
}

// largestReply has a small member for a contract to keep.
var largestReply = sync.OnceValue(func() string {
	return `{"id":1,"rest":"` + strings.Repeat("x", contract.MaxReplyBytes-20) + `"}`
})

// serveLargestReply does not say how long the reply is, which costs the gateway the most.
func serveLargestReply(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, largestReply())
}

func (b *bench) printLargeReplies() error {
	const document = `{"service":"large","version":"1","base_url":%q,"operations":[{"id":"get","tool":"large",` +
		`"purpose":"Get.","method":"GET","path":"/large","timeout_ms":25000,"result":{"fields":["/id"]}}]}`
	s, err := b.toolgate(workload{tools: 10})
	if err != nil {
		return err
	}
	defer s.stop()
	if err := s.measureStart(io.Discard); err != nil {
		return err
	}
	err = newClient(s.process.URL, rootToken).publishService("large", fmt.Sprintf(document, b.upstream))
	if err != nil {
		return err
	}

	printHeading("Replies of 8 MiB at once", "Peak memory so far, MiB")
	for _, count := range []int{1, 20, 100} {
		err := atOnce(count, func() error {
			result, _, err := s.client().rpc("tools/call", `{"name":"large"}`)
			if err == nil && !strings.HasPrefix(fmt.Sprint(result.Content), `[{{"id":1}}`) {
				return errors.New("a large reply gave " + fmt.Sprint(result))
			}
			return err
		})
		if err != nil {
			return err
		}
		fmt.Printf("| %d | %.0f |\n", count, peakMiB(s.process.PID))
	}
	return nil
}
