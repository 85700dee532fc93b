package identity

import (
	"crypto/rand"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"net/http"
	"strings"
)

const (
	keyPrefix   = "tg_"
	keyIDLength = 16
)

// Bearer returns the request's one bearer token, or "".
func Bearer(header http.Header) string {
	values := header.Values("Authorization")
	if len(values) != 1 {
		return ""
	}
	scheme, token, _ := strings.Cut(values[0], " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// NewKeyToken makes a key's token. It holds the id, so that finding the key is one read.
func NewKeyToken() (id, token string) {
	id = randomHex(keyIDLength / 2)
	return id, keyPrefix + id + "_" + randomHex(32)
}

// NewAdminToken makes a root admin token.
func NewAdminToken() string { return "tgroot_" + randomHex(32) }

// KeyID returns the id in a token that has the form of a key's.
func KeyID(token string) (string, bool) {
	rest, isKey := strings.CutPrefix(token, keyPrefix)
	id, _, _ := strings.Cut(rest, "_")
	return id, isKey && ValidKeyID(id)
}

// ValidKeyID reports whether id has the form of a key's id.
func ValidKeyID(id string) bool {
	return len(id) == keyIDLength && strings.Trim(id, "0123456789abcdef") == ""
}

// Hash returns what is stored in a token's place. Tokens are long and random, so a fast hash is enough.
func Hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}

// Matches compares a token with a stored hash in constant time.
func Matches(token, hash string) bool {
	return token != "" && subtle.ConstantTimeCompare([]byte(Hash(token)), []byte(hash)) == 1
}

func randomHex(bytes int) string {
	b := make([]byte, bytes)
	_, _ = rand.Read(b) // never fails
	return hex.EncodeToString(b)
}
