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

// command runs toolgate against the first instance, and returns its standard output.
func (w *world) command(status int, args ...string) string {
	w.Helper()
	var out, errOut bytes.Buffer
	cmd := exec.Command(binary(w.T, "toolgate"), args...)
	cmd.Env, cmd.Stdout, cmd.Stderr = []string{"TOOLGATE_URL=" + w.urls[0], "TOOLGATE_ADMIN_TOKEN=" + rootToken}, &out, &errOut
	if _ = cmd.Run(); cmd.ProcessState.ExitCode() != status {
		w.Fatalf("%v: want status %d, got %s\n%s%s", args, status, cmd.ProcessState, &out, &errOut)
	}
	return out.String()
}

// startServe runs `toolgate serve` on a folder, as the world's only instance.
func (w *world) startServe(dir string, env ...string) *rig.Process {
	w.Helper()
	addr := rig.FreeAddr()
	p, err := rig.Start(addr, append(append(env, "HOME="+dir), w.settings...), w.log, binary(w.T, "toolgate"), "serve", "--addr", addr, "--data", dir)
	check(w, err)
	w.Cleanup(p.Kill)
	w.urls = []string{p.URL}
	return p
}

func TestKillUnderLoadLosesNothingAcknowledged(t *testing.T) {
	w, dir := newWorld(t, nil), t.TempDir()
	p := w.startServe(dir)
	w.publish(demo.TasksFile)
	token := w.key(agent)
	var acknowledged sync.Map // of trace ids and key ids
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
				keepAsking(p.URL+"/mcp", token, callMessage("tasks_list", "{}"), "/result/_meta/toolgate~1call/trace_id")
			})
		}
		load.Go(func() { keepAsking(p.URL+"/admin/keys", rootToken, agent, "/id") })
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

func TestExpiredCallsLeaveTheEmbeddedStore(t *testing.T) {
	w, dir := newWorld(t, nil), t.TempDir()
	table := openBolt(t, dir+"/calls.db")
	log := audit.Log{Table: table, Retention: time.Hour}
	old, fresh := strings.Repeat("0", 32), strings.Repeat("10", 16)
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

func TestDamagedCallLogDoesNotStopTheGateway(t *testing.T) {
	w, dir := newWorld(t, nil), t.TempDir()
	p := w.startServe(dir)
	w.publish(demo.TasksFile)
	p.Signal(syscall.SIGTERM)
	check(t, os.WriteFile(dir+"/calls.db", bytes.Repeat([]byte("junk"), 9000), 0o600))
	w.startServe(dir)
	w.connect(agent).call("ok", "tasks_list", `{}`)
	kept, _ := filepath.Glob(dir + "/calls.db.damaged-*")
	equal(t, len(kept), 1)
}

func TestServeOnDynamoDB(t *testing.T) {
	rig.Need(t, rig.Moto)
	check(t, startMoto())
	w, dir := newWorld(t, nil), t.TempDir()
	env := append(rig.AWSEnv(moto.URL, "test"), fmt.Sprint("TOOLGATE_CATALOG_TABLE=catalog", time.Now().UnixNano()), fmt.Sprint("TOOLGATE_CALLS_TABLE=calls", time.Now().UnixNano()))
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

// await returns the first match of a pattern in output that is still being written.
func await(t *testing.T, output *rig.Log, pattern string) string {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if found := regexp.MustCompile(pattern).FindString(output.String()); found != "" {
			return found
		}
	}
	t.Fatalf("%s is not in %s", pattern, output)
	return ""
}

func TestDemoPrintsACommandThatWorksAndStartsAgain(t *testing.T) {
	env := []string{"HOME=" + t.TempDir()}
	var commands []string
	for range 2 {
		addr, output := rig.FreeAddr(), &rig.Log{}
		p, err := rig.Start(addr, env, output, binary(t, "toolgate"), "serve", "--demo", "--addr", addr)
		check(t, err)
		t.Cleanup(p.Kill)
		commands = append(commands, await(t, output, `\S+ probe .* tasks_list .*\n`))
		next := exec.Command("/bin/sh", "-ec", commands[0]+binary(t, "toolgate")+" unpublish $("+binary(t, "toolgate")+` tools list | grep -o 'tasks@[^ ]*' | head -1)`)
		next.Env = append(env, "PATH="+os.Getenv("PATH"))
		out, err := next.CombinedOutput()
		contains(t, string(out), "Buy milk", "No new call reaches tasks@1")
		check(t, err)
		p.Signal(syscall.SIGTERM)
	}
	equal(t, commands[1], commands[0])
}

func TestFollowPrintsEachCallOnce(t *testing.T) {
	w := embedded(t)
	w.publish(demo.TasksFile)
	s := w.connect(agent)
	output := &rig.Log{}
	follow := exec.CommandContext(t.Context(), binary(t, "toolgate"), "calls", "--follow")
	follow.Env, follow.Stdout = []string{"TOOLGATE_URL=" + w.urls[0], "TOOLGATE_ADMIN_TOKEN=" + rootToken}, output
	check(t, follow.Start())
	for range 3 {
		await(t, output, s.call("ok", "tasks_list", `{}`).about.TraceID)
	}
	check(t, follow.Process.Signal(os.Interrupt))
	check(t, follow.Wait())
	equal(t, strings.Count(output.String(), "tasks_list"), 3)
}
