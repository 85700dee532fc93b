package cli

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"toolgate/internal/base/printable"
	"toolgate/internal/entry/adminapi/wire"
	"toolgate/internal/entry/adminclient"
)

// This file is --follow, of calls and of events.

const (
	followInterval = time.Second
	// followWindow is how far each poll looks back. A record bears the time at which its call began, and an
	// event a time before its commit, so both appear late. This is longer than any request can last.
	followWindow = 40 * time.Second
)

// feedItem is a call or an event, as --follow sees it.
type feedItem struct {
	// key tells it from all that has been printed before.
	key  string
	time time.Time
	// line is all that is printed, also with --json, so that a program can read each item as it comes.
	line string
}

// feed is a list that grows. Its items come newest first.
type feed struct {
	// first holds the items that the command has already read, and isCut is whether --limit left some out.
	first []feedItem
	isCut bool
	// filters is the query that read sends. Its "since" is changed before each poll.
	filters url.Values
	read    func() ([]feedItem, error)
}

// follow prints a feed's first items, then each new one until ctx ends.
func (c *cli) follow(ctx context.Context, f feed) error {
	requireSameServer := watchLocalServer()

	// What --since or --limit has left out of the first list is never printed.
	oldest, _ := time.Parse(time.RFC3339, f.filters.Get("since")) // Without the filter, it is the zero time.
	if f.isCut {
		oldest = f.first[len(f.first)-1].time
	}

	shown := c.printUnseen(f.first, nil)
	lastPoll := time.Now()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(followInterval):
		}

		since := lastPoll.Add(-followWindow)
		if since.Before(oldest) {
			since = oldest
		}
		f.filters.Set("since", timeFilter(since.UTC()))
		lastPoll = time.Now()

		if err := requireSameServer(); err != nil {
			return err
		}
		items, err := f.read()
		interrupted := errors.Is(ctx.Err(), context.Canceled)
		if interrupted {
			return nil
		}
		if err != nil {
			return err
		}
		shown = c.printUnseen(items, shown)
	}
}

// printUnseen prints, oldest first, the items whose keys were not shown before. It returns the keys of all
// the items, for the next poll.
func (c *cli) printUnseen(items []feedItem, shown map[string]bool) map[string]bool {
	current := make(map[string]bool, len(items))
	for _, item := range slices.Backward(items) {
		current[item.key] = true
		if !shown[item.key] {
			fmt.Fprintln(c.out, printable.Line(item.line))
		}
	}
	return current
}

// followedLine returns the text for people, or with --json the value.
func followedLine[T any](c *cli, value T, text string) string {
	if !c.asJSON {
		return text
	}
	line, _ := json.Marshal(value) // It has just been decoded from JSON.
	return string(line)
}

// followCalls prints a write when it starts, and again when it ends.
func (c *cli) followCalls(ctx context.Context, filters url.Values, first wire.List[wire.Call], isCut bool) error {
	c.warnInconclusive(first.Inconclusive)
	warned := first.Inconclusive

	read := func() ([]feedItem, error) {
		calls, err := c.api.Calls(ctx, filters, adminclient.All)
		c.warnInconclusive(without(calls.Inconclusive, warned))
		warned = calls.Inconclusive
		return c.callItems(calls.Items), err
	}
	return c.follow(ctx, feed{first: c.callItems(first.Items), isCut: isCut, filters: filters, read: read})
}

func (c *cli) callItems(calls []wire.Call) []feedItem {
	var items []feedItem
	for _, call := range calls {
		text := fmt.Sprintf("%s  %s  %s  %s  %s  %d ms",
			formatTime(call.Time), call.TraceID, call.User, toolOf(call), call.Code, call.DurationMS)
		items = append(items, feedItem{
			key:  call.TraceID + " " + string(call.Code),
			time: call.Time,
			line: followedLine(c, call, text),
		})
	}
	return items
}

// without returns the trace ids that are not among the others.
func without(traceIDs, others []string) []string {
	return slices.DeleteFunc(slices.Clone(traceIDs), func(traceID string) bool {
		return slices.Contains(others, traceID)
	})
}

func (c *cli) followEvents(ctx context.Context, filters url.Values, first []wire.Event, isCut bool) error {
	read := func() ([]feedItem, error) {
		events, err := c.api.Events(ctx, filters, adminclient.All)
		return c.eventItems(events), err
	}
	return c.follow(ctx, feed{first: c.eventItems(first), isCut: isCut, filters: filters, read: read})
}

func (c *cli) eventItems(events []wire.Event) []feedItem {
	var items []feedItem
	for _, event := range events {
		text := strings.TrimSpace(strings.Join(eventCells(event), "  "))
		items = append(items, feedItem{key: event.ID, time: event.Time, line: followedLine(c, event, text)})
	}
	return items
}
