package app

import (
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// environment reads variables and collects every fault, so that one start names them all.
type environment struct {
	values map[string]string
	faults []error
}

func newEnvironment(environ []string) *environment {
	env := &environment{values: map[string]string{}}
	for _, pair := range environ {
		name, value, _ := strings.Cut(pair, "=")
		env.values[name] = strings.TrimSpace(value)
		if strings.HasPrefix(name, "TOOLGATE_") && !slices.Contains(Names, name) {
			env.fault(name, "is not a setting; check its spelling, or unset it")
		}
	}
	return env
}

// fault notes a problem, which is worded to follow the variable's name.
func (env *environment) fault(name, problem string) {
	env.faults = append(env.faults, fmt.Errorf("%s %s", name, problem))
}

func (env *environment) require(names []string) {
	for _, name := range names {
		if env.text(name) == "" {
			env.fault(name, "must be set")
		}
	}
}

func (env *environment) text(name string) string {
	return env.values[name]
}

// isTrue refuses what is neither true nor false, as a misspelt safeguard must not pass for one that is off.
func (env *environment) isTrue(name string) bool {
	text := env.text(name)
	value, err := strconv.ParseBool(text)
	if text != "" && err != nil {
		env.fault(name, "must be true or false")
	}
	return value
}

// ownSecretName is a secret's name that may hold a +, which keeps every service file from naming it.
var ownSecretName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_./+-]{0,127}$`)

// secretName returns the name of one of the gateway's own secrets. A fault gives the example.
func (env *environment) secretName(name, example string) string {
	text := env.text(name)
	isName := ownSecretName.MatchString(text) && !strings.Contains(text, "..")
	if text != "" && !isName {
		env.fault(name, "must be a secret's name, such as "+example+", never its value")
	}
	return text
}

// numberRange is the values that a number may have, and the one that it has when it is not set.
type numberRange struct {
	least    int
	most     int
	fallback int
}

func (env *environment) number(name string, allowed numberRange) int {
	text := env.text(name)
	if text == "" {
		return allowed.fallback
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < allowed.least || n > allowed.most {
		env.fault(name, fmt.Sprintf("must be a whole number from %d to %d", allowed.least, allowed.most))
	}
	return n
}

// baseURL returns a URL with no slash at the end.
func (env *environment) baseURL(name string) string {
	text := env.text(name)
	if text == "" {
		return ""
	}
	if _, ok := parseBaseURL(text); !ok {
		env.fault(name, "must be a URL such as https://tools.example.com")
	}
	return strings.TrimRight(text, "/")
}

// parseBaseURL accepts a web URL to which a path can be added, and which holds no password.
func parseBaseURL(text string) (*url.URL, bool) {
	u, err := url.Parse(text)
	if err != nil {
		return nil, false
	}
	isWeb := u.Scheme == "https" || u.Scheme == "http"
	endsWithPath := !strings.ContainsAny(text, "?#")
	return u, isWeb && endsWithPath && u.Host != "" && u.User == nil
}
