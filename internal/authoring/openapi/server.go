package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/lazy"
	"toolgate/internal/contract"
)

// notInBaseURL holds the characters that start a query, a fragment or a {name}.
const notInBaseURL = "?#{}"

// server is where the spec says that an operation is served.
type server struct {
	// origin is the scheme and the host, or "" if the spec gives only a path.
	origin string
	// basePath is "", or starts with a slash and does not end in one.
	basePath string
}

// chooseBaseURL returns the document's one base URL: the given one if there is any, and otherwise
// that of most operations. A spec may give each operation a server of its own. So this also sets
// each operation's basePath to what its server adds to the base URL, and skips those that lie
// elsewhere.
func (s *spec) chooseBaseURL(ops []*operation, given string) (string, error) {
	origin := s.mainOrigin(ops)
	basePaths := s.placeOnOrigin(ops, origin)

	base, err := parseBaseURL(given, origin)
	if err != nil {
		return "", err
	}
	baseURL := strings.TrimRight(base.String(), "/")

	// A given URL with a path of its own stands in for the base path of most operations.
	hasOwnPath := strings.Trim(base.Path, "/") != ""
	if hasOwnPath {
		trimBasePaths(ops, mostFrequent(basePaths))
		return baseURL, nil
	}

	shared := sharedPath(basePaths)
	baseURL += shared
	_, err = url.Parse(baseURL)
	if err != nil || strings.ContainsAny(shared, notInBaseURL) || contract.HasDotSegment(shared) {
		return "", fmt.Errorf("the file's base path %q cannot be used as it is: "+
			"give the whole URL in --base-url", shared)
	}
	trimBasePaths(ops, shared)
	return baseURL, nil
}

// mainOrigin returns the origin of most operations.
func (s *spec) mainOrigin(ops []*operation) string {
	origins := map[string]int{}
	for _, op := range ops {
		origins[s.serverOf(op).origin]++
	}
	return mostFrequent(origins)
}

// placeOnOrigin gives each operation the whole base path of its server, and skips those on another
// origin. It returns how many of the rest have each base path.
func (s *spec) placeOnOrigin(ops []*operation, origin string) map[string]int {
	basePaths := map[string]int{}
	for _, op := range ops {
		own := s.serverOf(op)
		op.basePath = own.basePath

		if own.origin != "" && own.origin != origin {
			op.skip(fmt.Errorf("it is on another server, %s; "+
				"import it as a service of its own with --only", own.origin))
			continue
		}
		basePaths[own.basePath]++
	}
	return basePaths
}

// parseBaseURL parses the URL that was given, or the spec's origin if none was.
func parseBaseURL(given, origin string) (*url.URL, error) {
	if given == "" {
		base, ok := parseEndpointURL(origin)
		if !ok {
			return nil, errors.New("the file does not say where the service is: " +
				"add --base-url, such as https://api.example.com")
		}
		return base, nil
	}

	base, ok := parseEndpointURL(given)
	if !ok || strings.ContainsAny(given, notInBaseURL) {
		return nil, errors.New("--base-url must be an absolute URL with no query or password, " +
			"such as https://api.example.com")
	}
	return base, nil
}

// parseEndpointURL reports false for a URL that the gateway could not send requests to.
func parseEndpointURL(text string) (*url.URL, bool) {
	if _, err := contract.EndpointOf(text); err != nil {
		return nil, false
	}
	parsed, err := url.Parse(text)
	return parsed, err == nil
}

// sharedPath returns the longest path, in whole segments, with which all the base paths start.
func sharedPath(basePaths map[string]int) string {
	shared := mostFrequent(basePaths)
	for basePath := range basePaths {
		for !strings.HasPrefix(basePath+"/", shared+"/") {
			shared = shared[:strings.LastIndex(shared, "/")]
		}
	}
	return shared
}

// trimBasePaths removes the part that the base URL holds from the start of each operation's base
// path, and skips the operations whose base path does not start with it.
func trimBasePaths(ops []*operation, inBaseURL string) {
	for _, op := range ops {
		if !strings.HasPrefix(op.basePath+"/", inBaseURL+"/") {
			op.skip(errors.New("its base path is not below the one that --base-url replaces; give a bare origin"))
			continue
		}
		op.basePath = strings.TrimPrefix(op.basePath, inBaseURL)
	}
}

func (s *spec) serverOf(op *operation) server {
	text := s.serverURL(op)
	if s.isSwagger {
		text = s.swaggerServerURL()
	}
	if s.address == nil {
		return splitServerURL(text)
	}
	return resolveServerURL(text, s.address)
}

// resolveServerURL is splitServerURL for a spec that came from an address. That gives what the server's
// URL leaves out, but its scheme only to its own host.
func resolveServerURL(text string, address *url.URL) server {
	written := splitServerURL(text)
	origin := address.Scheme + "://" + address.Host

	if written.origin != "" {
		namesScheme := startsWithScheme().MatchString(text)
		if !namesScheme && strings.EqualFold(written.origin, "https://"+address.Host) {
			written.origin = origin
		}
		return written
	}

	if text == "" || strings.HasPrefix(text, "/") {
		return server{origin: origin, basePath: written.basePath}
	}
	folder, _ := path.Split(address.EscapedPath())
	return server{origin: origin, basePath: strings.TrimRight(path.Join("/", folder, text), "/")}
}

// swaggerServerURL puts together the URL that Swagger 2.0 gives in three fields. It has a scheme
// only if the spec offers http and not https.
func (s *spec) swaggerServerURL() string {
	basePath := "/" + strings.TrimPrefix(s.root.Get("basePath").Str(), "/")
	host := s.root.Get("host").Str()
	if host == "" {
		return basePath
	}

	// Some specs give a whole URL as the host.
	host = strings.TrimRight(host, "/")
	if strings.Contains(host, "//") {
		return host + basePath
	}

	schemes := s.root.Get("schemes").Strings()
	if slices.Contains(schemes, "http") && !slices.Contains(schemes, "https") {
		return "http://" + host + basePath
	}
	return "//" + host + basePath
}

// serverURL returns the URL of an operation's first server in OpenAPI 3, with each variable at its
// default. The operation's own servers come before its path's, and those before the spec's.
func (s *spec) serverURL(op *operation) string {
	servers := slices.Concat(
		op.source.Get("servers").Elements(),
		op.pathItem.Get("servers").Elements(),
		s.root.Get("servers").Elements(),
	)
	if len(servers) == 0 {
		return ""
	}

	first := servers[0]
	text := strings.TrimSpace(first.Get("url").Str())
	for name, variable := range first.Get("variables").Members() {
		// A variable with no value keeps its braces, so that the URL is refused and not half right.
		value := cmp.Or(variable.Get("default"), variable.Get("enum").At(jsontree.Pointer{"0"}))
		if value != nil {
			text = strings.ReplaceAll(text, "{"+name+"}", scalarText(value))
		}
	}
	return text
}

// splitServerURL cuts a URL by hand, because a spec's may be one that net/url refuses, and
// --base-url can still replace the part that is wrong. A host with no scheme gets https.
func splitServerURL(text string) server {
	firstSegment, path, _ := strings.Cut(text, "/")
	if looksLikeHost(firstSegment) {
		return server{origin: "https://" + firstSegment, basePath: cleanBasePath(path)}
	}

	scheme, rest, hasSlashes := strings.Cut(text, "//")
	isAbsolute := hasSlashes && !strings.Contains(scheme, "/")
	if !isAbsolute {
		return server{basePath: cleanBasePath(text)}
	}

	host, path, _ := strings.Cut(rest, "/")
	return server{
		origin:   cmp.Or(scheme, "https:") + "//" + host,
		basePath: cleanBasePath(path),
	}
}

// These spell out the ways to write a host, in which a part may be a {variable} that has no value.
const (
	domainName   = `[\w{}-]+(\.[\w{}-]+)*\.[a-z{][\w{}-]+`
	ipAddress    = `\d+(\.\d+){3}|\[[\da-f:.]+\]`
	hostWithPort = `[^/]+:(\d+|\{\w+\})`
	hostVariable = `\{+\w*(host|server|domain|url|endpoint)\w*\}+`
)

var (
	hostName = lazy.Regexp(
		`(?i)^(localhost|` + domainName + `|` + ipAddress + `|` + hostWithPort + `|` + hostVariable + `)$`)
	// notAHost matches a script or a version, which has a dot too: index.php, v1.beta.
	notAHost = lazy.Regexp(`(?i)\.(php|aspx?|ashx|asmx|svc|cgi|jsp|json|ya?ml|html?)$|^v\d+\.(x|alpha|beta)\d*$`)
)

// looksLikeHost reports whether the first segment of a server's URL is a host. By the rules it would be
// part of a relative path, but no author who writes api.example.com/v1 means that.
func looksLikeHost(segment string) bool {
	return hostName().MatchString(segment) && !notAHost().MatchString(segment)
}

// cleanBasePath turns v1, ./v1 and /v1/ into /v1, and / into "".
func cleanBasePath(path string) string {
	return strings.TrimRight("/"+strings.TrimLeft(path, "./"), "/")
}
