package cli

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"toolgate/internal/base/moment"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/entry/adminclient"
)

// callsOptions is the flags of `calls`.
type callsOptions struct {
	tool    string
	service string
	user    string
	email   string
	client  string
	tenant  string
	code    string
	subject string
	since   string
	until   string

	limit   int
	summary bool
	follow  bool
}

// How many calls a list and a summary cover, unless --limit says.
const (
	defaultListLimit    = 50
	defaultSummaryLimit = 10_000
)

func (c *cli) callsCommand() *cobra.Command {
	var options callsOptions
	cmd := &cobra.Command{
		Use:   "calls [TRACE_ID]",
		Short: "Show call records, newest first",
		Args:  cobra.RangeArgs(0, 1),
	}
	cmd.RunE = c.run(func(ctx context.Context, args []string) error {
		if len(args) == 1 {
			return c.showCall(ctx, args[0])
		}
		if options.summary && !cmd.Flags().Changed("limit") {
			options.limit = defaultSummaryLimit
		}
		return c.listCalls(ctx, options)
	})

	flags := cmd.Flags()
	flags.StringVar(&options.tool, "tool", "", "only calls with this tool")
	flags.StringVar(&options.service, "service", "", "only calls to this service")
	flags.StringVar(&options.user, "user", "", "only calls with this user")
	flags.StringVar(&options.email, "email", "", "only calls whose access token had this email")
	flags.StringVar(&options.client, "client", "", "only calls whose access token was given to this client")
	flags.StringVar(&options.tenant, "tenant", "", "only calls with this tenant")
	flags.StringVar(&options.code, "code", "", "only calls with this code")
	flags.StringVar(&options.subject, "subject", "", "only calls with this value in an audited argument")
	flags.StringVar(&options.since, "since", "", sinceHelp)
	flags.StringVar(&options.until, "until", "", "the same; a date includes its whole day")
	flags.IntVar(&options.limit, "limit", defaultListLimit, "the most calls to read; 0 is all")
	flags.BoolVar(&options.summary, "summary", false,
		"count the calls by tool and code (the newest 10,000, unless --limit says)")
	flags.BoolVar(&options.follow, "follow", false, "keep printing new calls, oldest first")
	cmd.MarkFlagsMutuallyExclusive("follow", "summary")
	cmd.MarkFlagsMutuallyExclusive("follow", "until")
	return cmd
}

// filters returns the flags as the query of GET /admin/calls.
func (o callsOptions) filters() (url.Values, error) {
	since, err := parseTime("--since", moment.Since, o.since, time.Now())
	if err != nil {
		return nil, err
	}
	until, err := parseTime("--until", moment.Until, o.until, time.Now())
	if err != nil {
		return nil, err
	}
	return url.Values{
		"tool":    {o.tool},
		"service": {o.service},
		"user":    {o.user},
		"email":   {o.email},
		"client":  {o.client},
		"tenant":  {o.tenant},
		"code":    {o.code},
		"subject": {o.subject},
		"since":   {timeFilter(since)},
		"until":   {timeFilter(until)},
	}, nil
}

// timeFilter gives "", which is no filter, for the zero time.
func timeFilter(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}

func (c *cli) listCalls(ctx context.Context, options callsOptions) error {
	filters, err := options.filters()
	if err != nil {
		return err
	}
	calls, err := c.api.Calls(ctx, filters, options.limit)
	if err != nil {
		return err
	}
	isCut := reachesLimit(len(calls.Items), options.limit)
	if options.follow {
		return c.followCalls(ctx, filters, calls, isCut)
	}

	if options.summary {
		err = c.printTallies(tallyCalls(calls.Items))
	} else {
		err = c.printCalls(calls)
	}
	c.warnInconclusive(calls.Inconclusive)
	if isCut {
		c.warnf("These are the newest %d calls; --limit reads more.", options.limit)
	}
	return err
}

// reachesLimit reports whether --limit may have cut a list of this length.
func reachesLimit(length, limit int) bool {
	return limit > adminclient.All && length == limit
}

// maxInconclusiveShown is how many trace ids a warning names.
const maxInconclusiveShown = 10

// warnInconclusive names the calls that a search by subject could not rule out.
func (c *cli) warnInconclusive(traceIDs []string) {
	if len(traceIDs) == 0 {
		return
	}
	c.warnf("The value may also be in calls whose audited arguments were cut to fit the record (%d):", len(traceIDs))
	for _, traceID := range traceIDs[:min(len(traceIDs), maxInconclusiveShown)] {
		c.warnf("  %s", traceID)
	}
	if len(traceIDs) > maxInconclusiveShown {
		c.warnf("  and %d more; --json lists them all", len(traceIDs)-maxInconclusiveShown)
	}
}

func (c *cli) printCalls(calls wire.List[wire.Call]) error {
	if c.asJSON {
		return printJSON(c, calls)
	}
	titles := []string{"time", "trace id", "user", "tenant", "tool", "code", "status", "ms"}
	return printList(c, calls.Items, titles, func(call wire.Call) []string {
		return []string{
			formatTime(call.Time),
			call.TraceID,
			call.User,
			call.Tenant,
			toolOf(call),
			string(call.Code),
			blankIfZero(call.UpstreamStatus),
			formatMS(call.DurationMS),
		}
	})
}

// toolOf falls back on the operation, for a trial of one that has no tool.
func toolOf(call wire.Call) string {
	return cmp.Or(call.Tool, call.Operation)
}

func (c *cli) showCall(ctx context.Context, traceID string) error {
	call, err := c.api.Call(ctx, traceID)
	if err != nil {
		return err
	}

	c.sayField("trace id", call.TraceID)
	c.sayField("time", formatTime(call.Time))
	c.sayField("user", call.User)
	c.sayField("email", call.Email)
	c.sayField("client", call.Client)
	c.sayField("tenant", call.Tenant)
	c.sayField("key", call.KeyID)
	c.sayField("admin", call.Admin)
	c.sayField("approval", call.Approval)
	c.sayField("approver", call.Approver)
	c.sayField("tool", call.Tool)
	c.sayField("service", call.Service)
	c.sayField("version", call.Version)
	c.sayField("operation", call.Operation)
	c.sayField("digest", call.Digest)
	c.sayField("code", string(call.Code))
	c.sayField("reason", call.Reason)
	if !call.Subject.IsNull() {
		c.sayField("subject", call.Subject.String())
	}
	c.sayField("cut", strings.Join(call.SubjectCut, ", "))
	c.sayField("status", blankIfZero(call.UpstreamStatus))
	c.sayField("ms", formatMS(call.DurationMS))
	return printJSON(c, call)
}

// tally sums up the calls of one tool that ended in one way.
type tally struct {
	Tool     string       `json:"tool"`
	Code     toolerr.Code `json:"code"`
	Calls    int          `json:"calls"`
	MedianMS int64        `json:"median_ms"`
	MaxMS    int64        `json:"max_ms"`
}

// tallyCalls returns the tallies in the order of their tools and codes.
func tallyCalls(calls []wire.Call) []tally {
	type kind struct {
		tool string
		code toolerr.Code
	}
	durationsOf := map[kind][]int64{}
	for _, call := range calls {
		k := kind{tool: toolOf(call), code: call.Code}
		durationsOf[k] = append(durationsOf[k], call.DurationMS)
	}

	var tallies []tally
	for k, durations := range durationsOf {
		slices.Sort(durations)
		tallies = append(tallies, tally{
			Tool:     k.tool,
			Code:     k.code,
			Calls:    len(durations),
			MedianMS: durations[len(durations)/2],
			MaxMS:    slices.Max(durations),
		})
	}
	slices.SortFunc(tallies, func(a, b tally) int {
		return cmp.Or(cmp.Compare(a.Tool, b.Tool), cmp.Compare(a.Code, b.Code))
	})
	return tallies
}

func (c *cli) printTallies(tallies []tally) error {
	return printList(c, tallies, []string{"tool", "code", "calls", "median ms", "max ms"}, func(t tally) []string {
		return []string{t.Tool, string(t.Code), strconv.Itoa(t.Calls), formatMS(t.MedianMS), formatMS(t.MaxMS)}
	})
}
