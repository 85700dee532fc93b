package openapi

import (
	"math"
	"strings"

	"toolgate/internal/base/lazy"
)

// versionField is a top-level field in which an API description states its format's version.
type versionField struct {
	name string
	// The major versions that can stand in this field lie between these two.
	lowestMajor  int
	highestMajor int
}

var versionFields = []versionField{
	{name: "openapi", lowestMajor: 3, highestMajor: math.MaxInt},
	{name: "swagger", lowestMajor: math.MinInt, highestMajor: 2},
	{name: "asyncapi", lowestMajor: math.MinInt, highestMajor: 3},
}

// canHold judges a version by its first character alone. supportedVersion looks at the rest.
func (f versionField) canHold(version string) bool {
	if version == "" {
		return false
	}
	major := int(version[0]) - '0'
	return f.lowestMajor <= major && major <= f.highestMajor
}

// supportedVersion matches 2.0 and 3.0 to 3.2, with the shorter spellings that people write.
var supportedVersion = lazy.Regexp(`^(2(\.0)?|3(\.[012](\..*)?)?)$`)

// declaredVersion returns the version that a file states. It returns "" if the file states none, or
// one that belongs to another format, as in swagger: 3.0. A file that was converted from one format
// to another may have several of the fields, and then the last in versionFields counts.
func declaredVersion(root *node) string {
	version := ""
	for _, field := range versionFields {
		value := root.Get(field.name)
		if value == nil {
			continue
		}

		version = strings.TrimSpace(scalarText(value))
		if !field.canHold(version) {
			return ""
		}
	}
	return version
}

// isSupported reports whether a file is OpenAPI or Swagger, in a version that can be imported.
func isSupported(root *node) bool {
	isOpenAPI := root.Get("openapi") != nil || root.Get("swagger") != nil
	return isOpenAPI && supportedVersion().MatchString(declaredVersion(root))
}
