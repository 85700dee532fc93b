//go:build slow

package e2e

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"toolgate/internal/call/audit"
	"toolgate/internal/demo"
	"toolgate/internal/rig"
	"toolgate/internal/state/store"
)

// Every call and key that `toolgate serve` has acknowledged survives kill -9, and a second server
// cannot open the same data. The test keeps every core busy, so it is not parallel.
func TestKillUnderLoadLosesNothingAcknowledged(t *testing.T) {
	w := newWorld(t, nil)
	dir := t.TempDir()
	p := w.startServe(dir)
	w.publish(demo.TasksFile)
	token := w.key(agent)

	// This holds each trace id and key id that a reply gave, with its round.
	var acknowledged sync.Map
	for round := range 20 {
		var load sync.WaitGroup
		answers := make(chan struct{}, 1<<16)
		keepAsking := func(url, token, body, pointer string) {
			for res := send("POST", url, token, body); res.status != 0; res = send("POST", url, token, body) {
				acknowledged.Store(res.at(pointer).Str(), round)
				answers <- struct{}{}
			}
		}
		for range 4 {
			load.Go(func() {
				keepAsking(p.URL+"/mcp", token, callMessage("tasks_list", "{}"),
					"/result/_meta/toolgate~1call/trace_id")
			})
		}
		load.Go(func() {
			keepAsking(p.URL+"/admin/keys", rootToken, agent, "/id")
		})

		// Each round kills the server at another point.
		for range 40 + 7*round {
			<-answers
		}
		p.Kill()
		load.Wait()
		p = w.startServe(dir)
	}

	for _, id := range append(w.walk("/calls?", 1000, "trace_id"), w.walk("/keys?", 1000, "id")...) {
		acknowledged.Delete(id)
	}
	for id, round := range acknowledged.Range {
		t.Errorf("%q was acknowledged in round %d, and is gone", id, round)
	}

	second := exec.Command(binary(t, "toolgate"), "serve", "--addr", "127.0.0.1:0", "--data", dir)
	second.Env = []string{"HOME=" + dir}
	out, _ := second.CombinedOutput()
	equal(t, second.ProcessState.ExitCode(), 1)
	contains(t, string(out), "is in use by another `toolgate serve`")
}

// A record past its retention is not served, and `toolgate serve` removes it from the file.
func TestExpiredCallsLeaveTheEmbeddedStore(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	dir := t.TempDir()
	check(t, openBolt(t, dir+"/catalog.db").Close())
	table := openBolt(t, dir+"/calls.db")
	log := audit.Records{Table: table, Retention: time.Hour}
	old := strings.Repeat("0", 32)
	fresh := strings.Repeat("10", 16)
	check(t, log.Put(t.Context(), &audit.Record{TraceID: old, Time: time.Now().Add(-2 * time.Hour)}))
	check(t, log.Put(t.Context(), &audit.Record{TraceID: fresh, Time: time.Now()}))
	check(t, table.Close())

	p := w.startServe(dir)
	equal(t, w.walk("/calls?", 10, "trace_id"), []string{fresh})
	w.refused(404, "not_found", "GET /calls/"+old, "")
	p.Signal(syscall.SIGTERM)

	left, err := openBolt(t, dir+"/calls.db").Query(t.Context(), store.Range{Partition: "call#0"})
	check(t, err)
	equal(t, len(left), 1)
}

// `toolgate serve` sets a damaged call log aside and starts a new one, with its tools intact.
func TestDamagedCallLogDoesNotStopTheGateway(t *testing.T) {
	t.Parallel()
	w := newWorld(t, nil)
	dir := t.TempDir()
	p := w.startServe(dir)
	w.publish(demo.TasksFile)
	p.Signal(syscall.SIGTERM)
	check(t, os.WriteFile(dir+"/calls.db", bytes.Repeat([]byte("junk"), 9000), 0o600))

	w.startServe(dir)
	w.connect(agent).call("ok", "tasks_list", `{}`)
	kept, _ := filepath.Glob(dir + "/calls.db.damaged-*")
	equal(t, len(kept), 1)
}

// `toolgate tables create` can be run twice, and `toolgate serve` then uses those tables and no
// local files. The test uses moto without taking a turn, so it is not parallel.
func TestServeOnDynamoDB(t *testing.T) {
	rig.Need(t, rig.Moto)
	check(t, startMoto())
	w := newWorld(t, nil)
	dir := t.TempDir()
	env := append(rig.AWSEnv(moto.URL, "test"),
		fmt.Sprint("TOOLGATE_CATALOG_TABLE=catalog", time.Now().UnixNano()),
		fmt.Sprint("TOOLGATE_CALLS_TABLE=calls", time.Now().UnixNano()))

	for _, isNew := range []string{"new: yes", "new: no"} {
		create := exec.Command(binary(t, "toolgate"), "tables", "create")
		create.Env = append(env, "AWS_EC2_METADATA_DISABLED=true")
		out, err := create.CombinedOutput()
		check(t, err)
		equal(t, strings.Count(string(out), isNew), 2)
	}

	w.startServe(dir, env...)
	w.publish(demo.TasksFile)
	w.record(w.connect(agent).call("ok", "tasks_list", `{}`).about.TraceID)
	files, _ := filepath.Glob(dir + "/*.db")
	equal(t, files, nil)
}

// The command that `toolgate serve --demo` prints works when pasted into a shell. It is the same
// after a restart, and works again even though its tool was unpublished meanwhile.
func TestDemoPrintsACommandThatWorksAndStartsAgain(t *testing.T) {
	t.Parallel()
	env := []string{"HOME=" + t.TempDir()}
	var commands []string
	for range 2 {
		addr := rig.FreeAddr()
		output := &rig.Log{}
		p, err := rig.Start(addr, env, output, binary(t, "toolgate"), "serve", "--demo", "--addr", addr)
		check(t, err)
		t.Cleanup(p.Kill)
		commands = append(commands, await(t, output, `\S+ probe .* tasks_list .*\n`))

		next := exec.Command("/bin/sh", "-ec", commands[0]+
			binary(t, "toolgate")+" unpublish $("+
			binary(t, "toolgate")+` tools list | grep -o 'tasks@[^ ]*' | head -1)`)
		next.Env = append(env, "PATH="+os.Getenv("PATH"))
		out, err := next.CombinedOutput()
		contains(t, string(out), "Buy milk", "No new call reaches tasks@1")
		check(t, err)
		p.Signal(syscall.SIGTERM)
	}
	equal(t, commands[1], commands[0])
}

// The README's walk through a refund. The data folder has the key of a demo that had no refunds.
func TestDemoHoldsARefundForItsApprover(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	w := newWorld(t, nil)
	earlier := w.startServe(dir)
	check(t, os.WriteFile(dir+"/demo-key", []byte(w.key(`{"user":"u1","tenant":"t1","roles":["agent"]}`)), 0o600))
	earlier.Signal(syscall.SIGTERM)

	env := []string{"HOME=" + dir}
	addr := rig.FreeAddr()
	output := &rig.Log{}
	p, err := rig.Start(addr, env, output, binary(t, "toolgate"), "serve", "--demo", "--addr", addr, "--data", dir)
	check(t, err)
	t.Cleanup(p.Kill)
	w.urls = []string{p.URL}

	command := await(t, output, `\S+ probe .* refund_create .*\n`)
	approverKey := strings.TrimSpace(await(t, output, `\n  tg_\w+\n`))
	refund := func() string {
		probe := exec.Command("/bin/sh", "-c", command)
		probe.Env = env
		out, _ := probe.CombinedOutput() // A held call ends with status 1.
		return string(out)
	}

	page := regexp.MustCompile(`/approvals/\w+`).FindString(refund())
	w.visit(approverKey).submit(303, page+"/approve", nil)
	contains(t, refund(), `"refund_id":"R-1"`)
	contains(t, refund(), "already ran")
}
