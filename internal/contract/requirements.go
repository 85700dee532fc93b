package contract

// Requirements is what a contract asks of its callers. It is small, so that a list of tools can
// keep it for each one and drop the rest of the contract.
type Requirements struct {
	// Write is whether the caller must be allowed to write.
	Write bool
	// Roles lists the roles of which the caller must hold one. If it is empty, none is needed.
	Roles []string
	// Facts lists what the caller must have because it is injected, such as "tenant" or "claims.desk".
	Facts []string
}

// Requirements returns what the contract asks of its callers.
func (c *Contract) Requirements() Requirements {
	needs := Requirements{
		Write: c.Effect() == Write,
		Roles: c.Roles(),
	}
	for _, inject := range c.Injects() {
		if inject.From != "" {
			needs.Facts = append(needs.Facts, inject.From)
		}
	}
	return needs
}
