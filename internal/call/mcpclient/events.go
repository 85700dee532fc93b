package mcpclient

import (
	"bufio"
	"bytes"
	"io"

	"toolgate/internal/call/egress"
	"toolgate/internal/contract"
)

// eventReader reads a stream of server-sent events. It is ours because a whole result is one event, and
// bufio.Scanner, on which the libraries build, searches all of that again for each packet that arrives.
type eventReader struct {
	in *bufio.Reader
	// left is how many more bytes the whole stream may have.
	left int
	// afterCR is whether the last line ended in CR, so that an LF would be a part of that end.
	afterCR bool
}

func newEventReader(body io.Reader) *eventReader {
	return &eventReader{in: bufio.NewReader(body), left: contract.MaxReplyBytes}
}

// next returns the data of the next message. Its error is io.EOF at the end, and egress.ErrTooLarge for a
// stream that has grown past the limit of a reply.
func (r *eventReader) next() ([]byte, error) {
	var data []byte
	isMessage := true
	for {
		// The line is read to the end of the data, so that a long one is not held twice.
		start := len(data)
		extended, err := r.appendLine(data)
		if err != nil {
			return nil, err
		}
		line := bytes.TrimPrefix(extended[start:], []byte("\uFEFF"))
		data = extended[:start]

		field, value, _ := bytes.Cut(line, []byte(":"))
		value = bytes.TrimPrefix(value, []byte(" "))
		switch {
		case string(field) == "data":
			data = append(append(data, value...), '\n')
		case string(field) == "event":
			isMessage = len(value) == 0 || string(value) == "message"
		case len(line) > 0:
			// Comments, ids and retry times are of no use to a client that resumes nothing.
		case isMessage && len(bytes.TrimSpace(data)) > 0:
			return data, nil
		default:
			data = data[:0]
			isMessage = true
		}
	}
}

// appendLine takes CR, LF or both for the end of a line.
func (r *eventReader) appendLine(dst []byte) ([]byte, error) {
	for {
		b, err := r.in.ReadByte()
		if err != nil {
			return nil, err
		}
		r.left--
		if r.left < 0 {
			return nil, egress.ErrTooLarge
		}

		endsLastLine := b == '\n' && r.afterCR
		r.afterCR = b == '\r'
		switch {
		case endsLastLine:
		case b == '\n' || b == '\r':
			return dst, nil
		default:
			dst = append(dst, b)
		}
	}
}
