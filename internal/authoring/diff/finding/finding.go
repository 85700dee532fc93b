// Package finding holds what the parts of a diff share: the two values at one place, the effect of their
// difference, and the words for it.
package finding

// Effect is what a change does to calls. Effects are combined with |.
type Effect uint8

// The effects.
const (
	// Neither is that of wording, and of anything else that fails no call and allows nothing more.
	Neither Effect = 0
	// Breaks is that of a change that can fail a call that worked.
	Breaks Effect = 1
	// Widens is that of a change that lets someone see or do more.
	Widens Effect = 2
	// Both is also the effect of what cannot be judged.
	Both = Breaks | Widens
)

// If returns the effect if the condition holds, and otherwise Neither.
func (e Effect) If(condition bool) Effect {
	if condition {
		return e
	}
	return Neither
}

// Has reports whether the effect includes Breaks or Widens.
func (e Effect) Has(part Effect) bool {
	return e&part != 0
}

// Finding is one judged difference.
type Finding struct {
	At     Pair
	Effect Effect
	// Message makes sense without the place and its values.
	Message string
}
