package cli

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/spf13/cobra"

	"toolgate/internal/base/toolerr"
	"toolgate/internal/call/audit"
)

type callsOptions struct {
	filters         map[string]*string
	since, until    string
	limit           int
	summary, follow bool
}

// summaryLimit is how many calls a summary covers, unless --limit says.
const summaryLimit = 10_000

func (c *cli) callsCommand() (cmd *cobra.Command) {
	o := callsOptions{filters: map[string]*string{}}
	cmd = c.remote("calls [TRACE_ID]", "Show call records, newest first", 0, 1, func(api *client, args []string) error {
		if len(args) == 1 {
			record, err := get[audit.Record](api, "/calls/"+url.PathEscape(args[0]))
			return report(c, record, err, c.sayRecord)
		}
		if o.summary && !cmd.Flags().Changed("limit") {
			o.limit = summaryLimit
		}
		return c.listCalls(api, &o)
	})
	flags := cmd.Flags()
	for _, name := range []string{"tool", "user", "tenant", "code"} {
		o.filters[name] = flags.String(name, "", "only calls with this "+name)
	}
	o.filters["subject"] = flags.String("subject", "", "only calls with this value in an audited argument")
	flags.StringVar(&o.since, "since", "", "an RFC 3339 time, or a time ago such as 15m")
	flags.StringVar(&o.until, "until", "", "an RFC 3339 time, or a time ago")
	flags.IntVar(&o.limit, "limit", 50, "the most calls to read; 0 is all")
	flags.BoolVar(&o.summary, "summary", false, "count the calls by tool and code (the newest 10,000, unless --limit says)")
	flags.BoolVar(&o.follow, "follow", false, "keep printing new calls, oldest first")
	cmd.MarkFlagsMutuallyExclusive("follow", "summary")
	cmd.MarkFlagsMutuallyExclusive("follow", "until")
	return cmd
}

func (c *cli) listCalls(api *client, o *callsOptions) error {
	query := url.Values{}
	for name, value := range o.filters {
		query.Set(name, *value)
	}
	for name, text := range map[string]string{"since": o.since, "until": o.until} {
		t, err := parseTime("--"+name, text, func(d time.Duration) time.Time { return time.Now().Add(-d) })
		if err != nil {
			return err
		}
		if !t.IsZero() {
			query.Set(name, t.Format(time.RFC3339Nano))
		}
	}
	records, err := collect[audit.Record](api, "/calls", query, o.limit)
	switch {
	case err != nil:
		return err
	case o.follow:
		return c.follow(api, query, records)
	case o.limit > 0 && len(records) == o.limit:
		defer c.warnf("These are the newest %d calls; --limit reads more.", o.limit)
	}
	if o.summary {
		return c.summarise(records)
	}
	return tabulate(c, records, "time,trace id,user,tenant,tool,code,status,ms", func(r *audit.Record) []string {
		return []string{clock(r.Time), r.TraceID, r.User, r.Tenant, toolOf(r), string(r.Code), blankIfZero(r.UpstreamStatus), strconv.FormatInt(r.DurationMS, 10)}
	})
}

// toolOf falls back on the operation, for a trial of one that has no tool.
func toolOf(r *audit.Record) string { return cmp.Or(r.Tool, r.Operation) }

func (c *cli) sayRecord(r *audit.Record) {
	for _, field := range [][2]string{
		{"trace id", r.TraceID}, {"time", clock(r.Time)}, {"user", r.User}, {"tenant", r.Tenant}, {"key", r.KeyID}, {"admin", r.Admin},
		{"tool", r.Tool}, {"service", r.Service}, {"version", r.Version}, {"operation", r.Operation}, {"digest", r.Digest},
		{"code", string(r.Code)}, {"reason", r.Reason}, {"subject", r.Subject.String()},
		{"status", blankIfZero(r.UpstreamStatus)}, {"ms", strconv.FormatInt(r.DurationMS, 10)},
	} {
		if field[1] != "" && field != [2]string{"subject", "null"} {
			c.sayf("%-10s %s", field[0], field[1])
		}
	}
}

// tally is the calls of one tool that ended in one way.
type tally struct {
	Tool     string       `json:"tool"`
	Code     toolerr.Code `json:"code"`
	Calls    int          `json:"calls"`
	MedianMS int64        `json:"median_ms"`
	MaxMS    int64        `json:"max_ms"`
}

func (c *cli) summarise(records []*audit.Record) error {
	durations := map[tally][]int64{}
	for _, r := range records {
		key := tally{Tool: toolOf(r), Code: r.Code}
		durations[key] = append(durations[key], r.DurationMS)
	}
	var tallies []*tally
	for t, ms := range durations {
		slices.Sort(ms)
		tallies = append(tallies, &tally{t.Tool, t.Code, len(ms), ms[len(ms)/2], ms[len(ms)-1]})
	}
	slices.SortFunc(tallies, func(a, b *tally) int { return cmp.Or(cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Code, b.Code)) })
	return tabulate(c, tallies, "tool,code,calls,median ms,max ms", func(t *tally) []string {
		return []string{t.Tool, string(t.Code), strconv.Itoa(t.Calls), strconv.FormatInt(t.MedianMS, 10), strconv.FormatInt(t.MaxMS, 10)}
	})
}

// A record bears the time at which its call began, but appears when it ends. So each poll looks
// back further than any call can last.
const (
	followWindow   = 40 * time.Second
	followInterval = time.Second
)

// follow prints records, then each new one, and a write again when it is completed.
func (c *cli) follow(api *client, query url.Values, records []*audit.Record) error {
	floor, _ := time.Parse(time.RFC3339, query.Get("since"))
	if len(records) > 0 {
		floor = records[len(records)-1].Time
	}
	var shown map[string]toolerr.Code
	for polled := time.Now(); ; {
		current := make(map[string]toolerr.Code, len(records))
		for _, r := range slices.Backward(records) {
			if current[r.TraceID] = r.Code; shown[r.TraceID] != r.Code {
				c.sayFollowed(r)
			}
		}
		shown = current
		select {
		case <-api.ctx.Done():
			return nil
		case <-time.After(followInterval):
		}
		since := slices.MaxFunc([]time.Time{floor, polled.Add(-followWindow)}, time.Time.Compare)
		query.Set("since", since.UTC().Format(time.RFC3339Nano))
		polled = time.Now()
		var err error
		if records, err = collect[audit.Record](api, "/calls", query, 0); err != nil && api.ctx.Err() == nil {
			return err
		}
	}
}

func (c *cli) sayFollowed(r *audit.Record) {
	c.sayf("%s  %s  %s  %s  %s  %d ms", clock(r.Time), r.TraceID, r.User, toolOf(r), r.Code, r.DurationMS)
	if line, err := json.Marshal(r); c.asJSON && err == nil {
		c.printLines(string(line))
	}
}
