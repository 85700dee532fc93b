package cli

import (
	"regexp"
	"strconv"
	"time"
)

// timeFlag is a flag that takes a time, a date or a duration.
type timeFlag struct {
	name string
	// forwards is whether a duration counts forwards from now, and not backwards.
	forwards bool
	// endOfDay is whether a date stands for its last moment, and not its first.
	endOfDay bool
}

var (
	sinceFlag   = timeFlag{name: "--since"}
	untilFlag   = timeFlag{name: "--until", endOfDay: true}
	expiresFlag = timeFlag{name: "--expires", forwards: true}
)

const sinceHelp = "a time ago such as 15m or 1d, a date in UTC, or an RFC 3339 time"

const day = 24 * time.Hour

// parse reads the flag's value. A date is in UTC, like every time that the command prints. An empty value
// gives the zero time.
func (f timeFlag) parse(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}

	duration, err := parseDuration(text)
	if err == nil {
		if !f.forwards {
			duration = -duration
		}
		return now.Add(duration).UTC(), nil
	}

	date, err := time.Parse(time.DateOnly, text)
	if err == nil {
		if f.endOfDay {
			date = date.Add(day - time.Nanosecond)
		}
		return date, nil
	}

	t, err := time.Parse(time.RFC3339, text)
	if err != nil {
		return time.Time{}, usagef("%s takes a duration such as 15m, 24h, 90d or 2w, a date such as 2030-01-31, "+
			"or an RFC 3339 time such as 2030-01-31T12:00:00Z, and not %.80q", f.name, text)
	}
	return t, nil
}

// longUnits holds the units that time.ParseDuration lacks, and inLongUnit finds an amount of one.
var (
	longUnits  = map[byte]time.Duration{'d': day, 'w': 7 * day}
	inLongUnit = regexp.MustCompile(`[0-9.]+[dw]`)
)

// parseDuration is time.ParseDuration with days and weeks, as in 90d or 1d12h.
func parseDuration(text string) (time.Duration, error) {
	inHours := inLongUnit.ReplaceAllStringFunc(text, func(part string) string {
		last := len(part) - 1
		amount, err := strconv.ParseFloat(part[:last], 64)
		if err != nil {
			return part
		}
		return strconv.FormatFloat(amount*longUnits[part[last]].Hours(), 'f', -1, 64) + "h"
	})
	return time.ParseDuration(inHours)
}
