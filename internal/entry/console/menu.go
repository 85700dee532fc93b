package console

import "toolgate/internal/call/policy"

// menuEntry leads to one section of the console.
type menuEntry struct {
	// Section is the name that pages give for it, and that of its icon.
	Section   string
	Label     string
	Link      string
	IsCurrent bool
}

// menu returns the sections that whoever is signed in can use, and none before signing in.
func (r *request) menu(current string) []menuEntry {
	var entries []menuEntry
	add := func(isOffered bool, label, section string, path ...string) {
		if isOffered {
			entries = append(entries, menuEntry{
				Section:   section,
				Label:     label,
				Link:      r.console.href(path...),
				IsCurrent: section == current,
			})
		}
	}
	reads := r.may(policy.ReadService)
	manages := r.may(policy.ManageGateway)

	add(reads, "Overview", "overview")
	add(reads, "Services", "services", "services")
	add(reads, "Tools", "tools", "tools")
	add(manages, "Toolsets", "toolsets", "toolsets")
	add(r.may(policy.ChangeService), "Test bench", "bench", "bench")
	add(r.admin != nil, "Approvals", "approvals", "approvals")
	add(reads, "Calls", "calls", "calls")
	add(reads, "Events", "events", "events")
	add(manages, "Keys", "keys", "keys")
	add(manages, "Hosts", "hosts", "hosts")
	return entries
}
