package contract

import "toolgate/internal/base/lazy"

// The limits of a service document and of its calls. Sizes of documents are those of compact JSON.
const (
	// MaxDocumentBytes bounds a whole document.
	MaxDocumentBytes = 4 << 20
	// MaxDocumentValues bounds the values in a document, at any depth.
	MaxDocumentValues = 450_000
	// MaxOperations bounds the number of a document's operations.
	MaxOperations = 2000
	// MaxOperationBytes bounds one operation, as each is stored in an item of its own.
	MaxOperationBytes = 128 << 10
	// MaxServiceBytes bounds all but the operations, as it is stored beside each of them.
	MaxServiceBytes = 16 << 10
	// MaxLambdaBody is what a body may grow to inside a Lambda event or reply of 6 MB, leaving
	// room for headers.
	MaxLambdaBody = 6<<20 - 256<<10
	// MaxArgumentValues bounds the values in a call's arguments, at any depth. Each takes about 100 bytes
	// of memory, however short it is.
	MaxArgumentValues = 250_000
	// MaxRequestBytes bounds what arguments and injected values come to in a request to an upstream: its
	// path, query, headers and body together.
	MaxRequestBytes = 4 << 20
	// MaxReplyBytes bounds the body of an upstream's reply, after decompression.
	MaxReplyBytes = 8 << 20
	// MaxTimeoutMS bounds an operation's timeout_ms.
	MaxTimeoutMS = 25_000
	// MaxHeldBytes bounds the arguments and injected values of a call that is held for approval.
	MaxHeldBytes = 64 << 10
	// MaxApprovalS bounds an approval's expires_s.
	MaxApprovalS = 86_400
)

// The defaults of an operation's timeout_ms, result.max_bytes and approval.expires_s.
const (
	DefaultTimeoutMS = 10_000
	DefaultMaxBytes  = 128 << 10
	DefaultApprovalS = 900
)

var (
	toolName    = lazy.Regexp(`^[a-z][a-z0-9_]{0,63}$`)
	serviceName = lazy.Regexp(`^[a-z][a-z0-9_]{0,31}$`)
	toolsetName = lazy.Regexp(`^[a-z0-9][a-z0-9_-]{0,63}$`)
	versionName = lazy.Regexp(`^[A-Za-z0-9][A-Za-z0-9._-]{0,31}$`)
)

// ValidToolName reports whether name can be a tool's.
func ValidToolName(name string) bool {
	return toolName().MatchString(name)
}

// ValidService reports whether name can be a service's id.
func ValidService(name string) bool {
	return serviceName().MatchString(name)
}

// ValidVersion reports whether name can be a version's.
func ValidVersion(name string) bool {
	return versionName().MatchString(name)
}

// ToolsetNameRule tells someone what ValidToolset asks for.
const ToolsetNameRule = "a toolset's name is at most 64 of a-z, 0-9, _ and -, starting with a letter or digit"

// ValidToolset reports whether name can be a toolset's.
func ValidToolset(name string) bool {
	return toolsetName().MatchString(name)
}
