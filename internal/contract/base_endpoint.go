package contract

// BaseEndpoint is where the operation's own request goes.
func (c *Compiled) BaseEndpoint() Endpoint {
	return c.Endpoints[0]
}
