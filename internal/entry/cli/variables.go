package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"toolgate/internal/authoring/docfile"
	"toolgate/internal/base/printable"
	"toolgate/internal/contract"
)

// variablesFlag is --var. As it checks each value when cobra reads it, a wrong one is an error of usage.
type variablesFlag docfile.Variables

// addVariablesFlag adds --var to a command, and returns the variables that the flag will fill.
func addVariablesFlag(cmd *cobra.Command) docfile.Variables {
	variables := docfile.Variables{}
	cmd.Flags().Var(variablesFlag(variables), "var", "replace ${NAME} in the files' strings; repeat for more")
	return variables
}

// Set takes one NAME=VALUE.
func (f variablesFlag) Set(pair string) error {
	name, value, hasEquals := strings.Cut(pair, "=")
	earlier, isRepeated := f[name]
	switch {
	case !hasEquals:
		return errors.New("it is not NAME=VALUE")
	case !docfile.ValidVariableName(name):
		return errors.New("a name has only letters, digits and _, and does not start with a digit")
	case !utf8.ValidString(value):
		return errors.New("the value is not UTF-8 text")
	case isRepeated && earlier != value:
		return fmt.Errorf("%s has already been given another value", name)
	}
	f[name] = value
	return nil
}

// String gives the default that the help shows, which is none.
func (f variablesFlag) String() string {
	return ""
}

// Type names the flag's value in the help.
func (f variablesFlag) Type() string {
	return "NAME=VALUE"
}

// fileArguments returns the words with which another command reads a file just as this one has.
func fileArguments(path string, variables docfile.Variables) string {
	words := []string{printable.ShellWord(path)}
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		words = append(words, "--var", name+"="+printable.ShellWord(variables[name]))
	}
	return strings.Join(words, " ")
}

// explainUnset names the missing variable in each fault of a string that still holds a placeholder.
func explainUnset(faults []contract.Finding, unset []docfile.Unset) []contract.Finding {
	nameAt := map[string]string{}
	for _, placeholder := range unset {
		nameAt[placeholder.Place.String()] = placeholder.Name
	}

	explained := slices.Clone(faults)
	for i, fault := range explained {
		if name, ok := nameAt[fault.Place]; ok {
			explained[i].Message = fmt.Sprintf("%s (as it stands: %s)", unsetMessage(name), fault.Message)
		}
	}
	return explained
}

// proseKeys are the keys of text for people and models, which may well speak of a ${NAME} of its own.
var proseKeys = []string{"purpose", "description", "title"}

// unsetWarnings warns once of each variable that a valid document seems to need, and was not given.
func unsetWarnings(unset []docfile.Unset) []contract.Finding {
	var warnings []contract.Finding
	warned := map[string]bool{}
	for _, placeholder := range unset {
		key := placeholder.Place[len(placeholder.Place)-1] // A valid document is an object, so there is one.
		if warned[placeholder.Name] || slices.Contains(proseKeys, key) {
			continue
		}
		warned[placeholder.Name] = true
		warnings = append(warnings, contract.Finding{
			Place:   placeholder.Place.String(),
			Message: unsetMessage(placeholder.Name),
		})
	}
	return warnings
}

func unsetMessage(name string) string {
	return fmt.Sprintf("${%s} was not replaced; give it a value with --var %s=VALUE", name, name)
}
