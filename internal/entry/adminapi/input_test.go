package adminapi

import (
	"net/url"
	"testing"
	"unicode/utf8"

	"toolgate/internal/state/store"
)

func FuzzCursor(f *testing.F) {
	for _, seed := range []string{"tasks#1.0", encodeCursor("[::1]:80"), "\xff", "YWZ0ZXI6"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if after, ok := decodeCursor(text); ok && after != "" && (store.CheckKeys(store.Key{Partition: "p", Sort: after}) != nil || !utf8.ValidString(after)) {
			t.Fatalf("DynamoDB would refuse %q", after)
		}
		cursor := encodeCursor(text)
		if after, ok := decodeCursor(cursor); after != text || url.QueryEscape(cursor) != cursor || !ok && len(text) <= 512 && utf8.ValidString(text) {
			t.Fatalf("%q came back as %q", text, after)
		}
	})
}
