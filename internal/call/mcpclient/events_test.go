package mcpclient

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"toolgate/internal/call/egress"
	"toolgate/internal/contract"
)

func TestEventsAreReadWithAnyLineEnd(t *testing.T) {
	t.Parallel()
	const stream = "\uFEFFdata: one\n\n" +
		": a comment\n\n" +
		"id: 7\nretry: 10\ndata:\n\n" +
		"event: ping\ndata: not a message\n\n" +
		"data:two\nevent: message\ndata:  and: more\n\n" +
		"data: never ended\n"
	want := []string{"one\n", "two\n and: more\n"}

	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		events := newEventReader(iotest.OneByteReader(strings.NewReader(strings.ReplaceAll(stream, "\n", lineEnd))))
		var got []string
		data, err := events.next()
		for err == nil {
			got = append(got, string(data))
			data, err = events.next()
		}
		if !errors.Is(err, io.EOF) || !slices.Equal(got, want) {
			t.Errorf("with %q: got %q, %v", lineEnd, got, err)
		}
	}
}

func TestAStreamHasTheLimitOfAReply(t *testing.T) {
	t.Parallel()
	const last = "\ndata: x\n\n"
	for size, want := range map[int]error{contract.MaxReplyBytes: nil, contract.MaxReplyBytes + 1: egress.ErrTooLarge} {
		stream := strings.Repeat(":", size-len(last)) + last
		if _, err := newEventReader(strings.NewReader(stream)).next(); !errors.Is(err, want) {
			t.Errorf("%d bytes: got %v", size, err)
		}
	}
}
