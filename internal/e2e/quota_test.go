package e2e

import (
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"toolgate/internal/demo"
)

// Of calls that race through two instances, exactly as many pass as the key's quota allows. That
// quota replaces the gateway's default, and using it up does not stop another key.
func TestQuotaIsExactAcrossInstances(t *testing.T) {
	t.Parallel()
	everywhere(t, func(w *world) {
		w.publish(demo.TasksFile)

		// A round that runs into the next minute has two minutes' quota, so it is made again.
		for range 3 {
			token := w.key(`{"user":"u1","per_minute":10}`)
			minute := time.Now().Unix() / 60
			var racing sync.WaitGroup
			var limited atomic.Int64
			for i := range 40 {
				racing.Go(func() {
					body := send("POST", w.urls[i%2]+"/mcp", token, callMessage("tasks_list", "{}")).body
					if strings.Contains(body, "rate_limited: the quota of 10 calls a minute is used up. Wait ") {
						limited.Add(1)
					}
				})
			}
			racing.Wait()

			passed := len(w.up.drain())
			if time.Now().Unix()/60 == minute {
				equal(w, []int{passed, int(limited.Load())}, []int{10, 30})
				w.connect(agent).call("ok", "tasks_list", `{}`)
				return
			}
		}
		w.Fatal("no round fitted within one minute")
	}, "TOOLGATE_PER_MINUTE=1")
}
