package result

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/base/toolerr"
	"toolgate/internal/contract"
)

// A slice is a page that the gateway cuts from a reply which the upstream sends whole. Nothing is kept
// between calls, so each slice comes from a request of its own.

// window is the part of a list of records that one slice holds.
type window struct {
	// listStart is the byte of the body at which the list begins.
	listStart int
	// first is the index of the first record, and end that of the one after the last.
	first int
	end   int
	// room is how many bytes the records may take together.
	room int
}

// sliceRecords returns what the model may see of a body, with only one slice of its records.
func sliceRecords(
	c *contract.Compiled,
	args *jsontree.Value,
	body jsontext.Value,
	records recordSummary,
) (*Result, *toolerr.Error) {
	count := int(records.count)
	offset, err := sliceOffset(c, args, count, "records")
	if err != nil {
		return nil, err
	}

	if !records.isList {
		if offset > 0 {
			return nil, badOffset(c, "is past the end: the reply has only one record. Start at 0")
		}
		visible, err := keepFields(c, args, body, nil)
		if err != nil {
			return nil, err
		}
		return &Result{Data: visible, NextPage: jsontree.NewNull(), lacksRecords: records.absent}, nil
	}

	// What stands around the records comes with every slice, so they get the room that it leaves.
	envelope, err := keepFields(c, args, body, &window{listStart: records.start})
	if err != nil {
		return nil, err
	}
	w := &window{listStart: records.start, first: offset, end: count, room: c.MaxBytes() - len(envelope)}
	if c.Operation.Result.MaxRecords > 0 {
		w.end = min(count, offset+c.Operation.Result.MaxRecords)
	}

	visible, err := keepFields(c, args, body, w)
	if err != nil {
		return nil, err
	}
	if w.end == offset && offset < count {
		return nil, recordOverMaxBytes(c, offset)
	}
	return &Result{Data: visible, NextPage: nextSlice(c, w.end, count)}, nil
}

// recordOverMaxBytes tells the model how to get past a record that no slice can hold.
func recordOverMaxBytes(c *contract.Compiled, offset int) *toolerr.Error {
	failure := toolerr.TooLarge("one record alone is over max_bytes, %d", c.MaxBytes())
	failure.Message += fmt.Sprintf(" To go on without that record, call again with %s %d.",
		c.Operation.Result.Page.Argument, offset+1)
	return failure
}

// sliceContent returns one slice of a body that has no records. Text is cut between characters. Other
// bytes stay bytes.
func sliceContent(c *contract.Compiled, args *jsontree.Value, reply *Reply) (*Result, *toolerr.Error) {
	whole, err := decodeFile(reply)
	if err != nil {
		return nil, err
	}
	size := len(whole.Data)
	offset, err := sliceOffset(c, args, size, "bytes")
	if err != nil {
		return nil, err
	}

	end := min(size, offset+c.MaxBytes())
	mediaType := whole.MediaType
	if mediaType == "" {
		start := characterStart(whole.Data, offset)
		if start != offset {
			return nil, badOffset(c, fmt.Sprintf("is inside a character, which starts at %d", start))
		}
		end = characterStart(whole.Data, end)
	} else if end-offset < size {
		mediaType = anyBytes // A part of an image is no image.
	}

	if end == offset && offset < size {
		return nil, overMaxBytes(c)
	}
	return &Result{Data: whole.Data[offset:end], MediaType: mediaType, NextPage: nextSlice(c, end, size)}, nil
}

// decodeFile is decodeBody for a body that is to be read byte for byte. Servers of files call much text
// application/octet-stream, and the mark that starts a text in UTF-8 is a part of the file.
func decodeFile(reply *Reply) (*Result, *toolerr.Error) {
	decoded, err := decodeBody(reply, false)
	if err != nil {
		return nil, err
	}

	_, hasMark := markOf(reply.Body)
	mayBeMislabelled := decoded.MediaType == anyBytes && bytes.IndexByte(reply.Body, 0) < 0
	mayBeUTF8 := hasMark || mayBeMislabelled
	if mayBeUTF8 && utf8.Valid(reply.Body) {
		return &Result{Data: reply.Body}, nil
	}
	return decoded, nil
}

// characterStart returns where the character at a byte of a UTF-8 text begins. The text's end is its own start.
func characterStart(text []byte, at int) int {
	for at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}

// sliceOffset returns the offset that a call asked for, in a reply of some size in these units.
func sliceOffset(c *contract.Compiled, args *jsontree.Value, size int, units string) (int, *toolerr.Error) {
	sent := args.Get(c.Operation.Result.Page.Argument)
	if sent.IsNull() {
		return 0, nil
	}

	offset, ok := wholeNumber(sent)
	if !ok {
		return 0, badOffset(c, fmt.Sprintf("must be a whole number from 0 to %d", size))
	}
	if offset > int64(size) {
		return 0, badOffset(c, fmt.Sprintf("is past the end: the reply has %d %s", size, units))
	}
	return int(offset), nil
}

func badOffset(c *contract.Compiled, fault string) *toolerr.Error {
	return toolerr.Invalid("no slice starts at the offset", "/%s: %s.", c.Operation.Result.Page.Argument, fault)
}

// nextSlice returns the arguments for the slice after one that stops at end, or null if that is all.
func nextSlice(c *contract.Compiled, end, size int) *jsontree.Value {
	if end == size {
		return jsontree.NewNull()
	}
	return jsontree.NewObject().Add(c.Operation.Result.Page.Argument, jsontree.NewInt(int64(end)))
}
