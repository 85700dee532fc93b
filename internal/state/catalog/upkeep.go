package catalog

import (
	"context"
	"time"
)

// upkeepLimit is how long a request spends on upkeep.
const upkeepLimit = 8 * time.Second

// upkeep does work that follows a change, and on which nothing depends but costs. So a failure is only logged. The
// work must keep its progress, for the next such change to go on from.
func (c *Catalog) upkeep(ctx context.Context, what string, work func(context.Context) error) {
	ctx, cancel := context.WithTimeout(ctx, upkeepLimit)
	defer cancel()
	if err := work(ctx); err != nil {
		c.log.WarnContext(ctx, "upkeep is left for a later change", "work", what, "error", err)
	}
}
