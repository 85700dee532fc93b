package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"toolgate/internal/demo"
	"toolgate/internal/rig"
)

func needProc(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("a process's memory is read from /proc")
	}
}

// forever writes a chunk until the gateway hangs up, or for a minute.
func forever(chunk []byte, pause time.Duration, encoding string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", encoding)
		for end := time.Now().Add(time.Minute); r.Context().Err() == nil && time.Now().Before(end); time.Sleep(pause) {
			_, _ = w.Write(chunk)
			_ = http.NewResponseController(w).Flush()
		}
	}
}

func TestHostileUpstreamsGetTypedErrorsInBoundedMemory(t *testing.T) {
	needProc(t)
	var bomb bytes.Buffer // 16 MiB each time that it is sent
	zip := gzip.NewWriter(&bomb)
	_, _ = zip.Write(make([]byte, 16<<20))
	check(t, zip.Close())
	w := newWorld(t, nil)
	p := w.startServe(t.TempDir())
	s := w.connect(agent)
	for name, hostile := range map[string]struct {
		handler     http.HandlerFunc
		rules, code string
	}{
		"hang":    {hang, "timeout_ms: 200", "deadline_exceeded"},
		"drip":    {forever([]byte(" "), 20*time.Millisecond, "identity"), "timeout_ms: 200", "deadline_exceeded"},
		"endless": {forever(make([]byte, 1<<16), 0, "identity"), "", "contract_violation"},
		"bomb":    {forever(bomb.Bytes(), 0, "gzip"), "", "contract_violation"},
		"loop":    {http.RedirectHandler("/loop", http.StatusTemporaryRedirect).ServeHTTP, "", "upstream_error"},
		"headers": {func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("X", strings.Repeat("x", 1<<20)) }, "", "upstream_error"},
		"reset": {func(w http.ResponseWriter, _ *http.Request) {
			conn, _, _ := http.NewResponseController(w).Hijack()
			_, _ = io.WriteString(conn, "HTTP/1.1 200 OK\r\nContent-Length: 100\r\n\r\n{")
			_ = conn.(*net.TCPConn).SetLinger(0)
			_ = conn.Close()
		}, "", "upstream_error"},
		"crumbs": {func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "["+strings.Repeat("[],", 2<<20)+"[]]")
		}, `result: {records: "", max_records: 5}`, "contract_violation"},
		"deep": {func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, strings.Repeat("[", 4<<20))
		}, "result: {fields: [/a]}", "contract_violation"},
	} {
		w.up.Handle("/"+name, hostile.handler)
		w.publish(service(name, "1", "get GET /"+name+" "+hostile.rules))
		s.call(hostile.code, name+"_get", `{}`)
	}
	if peak := rig.Status(p.PID, "VmHWM") / 1024; peak > 128 {
		t.Errorf("the gateway took %.0f MiB", peak)
	}
}

func TestSlowUpstreamDoesNotHoldUpOtherTools(t *testing.T) {
	w := embedded(t)
	const stuck = 80
	arrived, release := make(chan struct{}, stuck), make(chan struct{})
	w.up.HandleFunc("/slow", func(http.ResponseWriter, *http.Request) { arrived <- struct{}{}; <-release })
	w.publish(demo.TasksFile, service("s", "1", "slow GET /slow timeout_ms: 25000"))
	token := w.key(agent)
	var waiting sync.WaitGroup
	defer waiting.Wait()
	defer close(release)
	for range stuck {
		waiting.Go(func() {
			if body := w.post(token, callMessage("s_slow", "{}")).body; !strings.Contains(body, `"code":"ok"`) {
				t.Error(body)
			}
		})
	}
	for range stuck {
		<-arrived
	}
	w.connectTo(0, token, "2025-11-25").call("ok", "tasks_list", `{}`) // while none of the others can end
}

// hammer makes calls on four connections, with as little work on this side as possible.
func hammer(t *testing.T, url, token string, calls int) {
	message := callMessage("s_get", "{}")
	request := fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s", token, len(message), message)
	var callers sync.WaitGroup
	for range 4 {
		conn, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
		check(t, err)
		callers.Go(func() {
			defer conn.Close()
			for replies, n := bufio.NewReader(conn), 0; n < calls/4; n++ {
				_, err := io.WriteString(conn, request)
				var line string
				for err == nil && !strings.HasPrefix(line, "{") {
					line, err = replies.ReadString('\n')
				}
				if !strings.Contains(line, `"code":"ok"`) {
					t.Error(line, err)
					return
				}
			}
		})
	}
	callers.Wait()
}

// dump keeps only the goroutines that a Go process prints when it is told to quit.
type dump struct{ rig.Log }

func (d *dump) Write(data []byte) (int, error) {
	_, err := d.Log.Write(bytes.Repeat([]byte("g"), bytes.Count(data, []byte("\ngoroutine "))))
	return len(data), err
}

func TestResourcesAreLevelAfter100000Calls(t *testing.T) {
	needProc(t)
	w, dir, addr, goroutines := newWorld(t, nil), t.TempDir(), rig.FreeAddr(), &dump{}
	quiet := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer quiet.Close()
	w.up.host = strings.TrimPrefix(quiet.URL, "http://")
	p, err := rig.Start(addr, append(w.settings, "HOME="+dir), goroutines, binary(t, "toolgate"), "serve", "--addr", addr)
	check(t, err)
	defer p.Kill()
	w.urls = []string{p.URL}
	w.publish(service("s", "1", "get GET /x"))
	token := w.key(agent)
	after := func(calls int) (files int, mib float64) {
		hammer(t, p.URL, token, calls)
		open, err := os.ReadDir(fmt.Sprintf("/proc/%d/fd", p.PID))
		check(t, err)
		return len(open), rig.Status(p.PID, "RssAnon") / 1024 // the mapped call log is the kernel's to drop
	}
	earlyFiles, earlyMiB := after(10_000)
	files, mib := after(90_000)
	p.Signal(syscall.SIGQUIT)
	t.Logf("descriptors %d then %d; memory %.1f then %.1f MiB; %d goroutines", earlyFiles, files, earlyMiB, mib, len(goroutines.String()))
	if n := len(goroutines.String()); files > earlyFiles+10 || mib > earlyMiB+10 || n == 0 || n > 50+2*runtime.NumCPU() {
		t.Fail()
	}
}
