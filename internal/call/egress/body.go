package egress

import (
	"bytes"
	"errors"
	"io"
	"net/http"

	"toolgate/internal/contract"
)

// ErrTooLarge is a reply over contract.MaxReplyBytes.
var ErrTooLarge = errors.New("the reply is over the limit of 8 MiB")

// ReadBody reads a whole reply, or gives ErrTooLarge.
func ReadBody(resp *http.Response) ([]byte, error) {
	length := resp.ContentLength
	if length > contract.MaxReplyBytes {
		return nil, ErrTooLarge
	}
	if length >= 0 && length <= MaxSmallReplyBytes {
		body := make([]byte, length)
		_, err := io.ReadFull(resp.Body, body)
		return body, err
	}

	// The memory for the rest is set aside only after this much, and so only once it is the call's turn.
	start, err := io.ReadAll(io.LimitReader(resp.Body, MaxSmallReplyBytes+1))
	if err != nil || len(start) <= MaxSmallReplyBytes {
		return start, err
	}

	// The length of a chunked or a compressed reply is not known. A buffer that grew would be held twice at the end.
	if length < 0 {
		length = contract.MaxReplyBytes + 1
	}
	body := bytes.NewBuffer(append(make([]byte, 0, length+bytes.MinRead), start...))
	_, err = body.ReadFrom(io.LimitReader(resp.Body, length-int64(len(start))))
	if body.Len() > contract.MaxReplyBytes {
		return nil, ErrTooLarge
	}
	return body.Bytes(), err
}
