package result

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
)

// This file chooses the item of an MCP server's result that the rules apply to.

// jsonItems returns what rules that read JSON could be applied to: the structured content, or else each text that
// is an object or an array.
func (t *ToolReply) jsonItems() [][]byte {
	if t.structured != nil {
		return [][]byte{t.structured}
	}
	return slices.DeleteFunc(slices.Clone(t.texts), func(text []byte) bool {
		return kindOfText(text) == jsontext.KindInvalid
	})
}

// kindOfText returns jsontext.KindInvalid for all but an object or an array.
func kindOfText(text []byte) jsontext.Kind {
	body, isJSON := asJSON(text)
	if !isJSON || !isContainer(body.Kind()) {
		return jsontext.KindInvalid
	}
	return body.Kind()
}

// forJSONRules returns the item for rules that read JSON, and how many others it could have been.
//
// Some servers send a list as one text for each element, so that one element looks like no list at all. With
// wantsList, such texts are put together again.
func (t *ToolReply) forJSONRules(wantsList bool) (main Item, passedOver int) {
	items := t.jsonItems()
	switch {
	case wantsList && t.mayBeElements(items):
		return Item{Data: slices.Concat([]byte("["), bytes.Join(items, []byte(",")), []byte("]"))}, 0
	case len(items) > 0:
		return Item{Data: items[0]}, len(items) - 1
	default:
		return joinTexts(t.texts), 0
	}
}

// mayBeElements reports whether the texts could be the elements of one list. It takes what jsonItems returned,
// each of which is known to be valid.
func (t *ToolReply) mayBeElements(items [][]byte) bool {
	if t.structured != nil || len(items) != len(t.texts) {
		return false
	}
	isOneList := len(items) == 1 && bytes.HasPrefix(bytes.TrimSpace(items[0]), []byte("["))
	return !isOneList
}

// expectsList reports whether a contract takes the reply's root to be an array.
func expectsList(c *contract.Compiled) bool {
	if c.Fields == nil {
		records := c.Operation.Result.Records
		return records != nil && *records == ""
	}
	return !slices.ContainsFunc(c.Fields, func(field jsontree.Pointer) bool {
		return len(field) == 0 || field[0] != contract.EveryElement
	})
}

// whole returns all of the result: its main item, and the others.
func (t *ToolReply) whole() (main Item, others []Item) {
	switch {
	case t.structured != nil:
		if texts := t.textsBesideStructure(); len(texts.Data) > 0 {
			others = append(others, texts)
		}
		return Item{Data: t.structured}, append(others, t.files...)
	case len(t.texts) == 0 && len(t.files) > 0:
		return t.files[0], t.files[1:]
	default:
		return joinTexts(t.texts), t.files
	}
}

// maxComparedBytes is more than any result can be. Putting JSON in order takes several times its size.
const maxComparedBytes = 1 << 20

// textsBesideStructure leaves out the texts that repeat the structured content for older clients: as a whole, or
// as Python's SDK does, which wraps a value in {"result": ...} and has a text for each element of a list.
func (t *ToolReply) textsBesideStructure() Item {
	if len(t.structured) > maxComparedBytes {
		return joinTexts(t.texts)
	}

	isRepeat := map[string]bool{canonical(t.structured): true}
	if wrapped := find(t.structured, "/result").value; wrapped != nil {
		isRepeat[canonical(wrapped)] = true
		if wrapped.Kind() == jsontext.KindBeginArray {
			for element := range elements(wrapped) {
				isRepeat[canonical(element)] = true
			}
		}
	}

	return joinTexts(slices.DeleteFunc(slices.Clone(t.texts), func(text []byte) bool {
		if len(text) > maxComparedBytes {
			return false
		}
		return isRepeat[string(text)] || isRepeat[canonical(text)]
	}))
}

// canonical returns one spelling for all those of a JSON value, which for a string is its content. What is not JSON
// stays as it is. So does what is very deep, since putting it in order copies it once for each level.
func canonical(text []byte) string {
	if isDeeperThan(text, jsontree.MaxDepth) {
		return string(text)
	}

	value := jsontext.Value(slices.Clone(text))
	if value.Canonicalize() == nil && value.Kind() == jsontext.KindString {
		value, _ = jsontext.AppendUnquote(nil, value)
	}
	return string(value)
}

// isDeeperThan reads a text only as far as it is JSON.
func isDeeperThan(text []byte, levels int) bool {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), keysMayRepeat)
	for decoder.StackDepth() <= levels {
		if _, err := decoder.ReadToken(); err != nil {
			return false
		}
	}
	return true
}

func joinTexts(texts [][]byte) Item {
	if len(texts) == 1 {
		return Item{Data: texts[0]}
	}
	return Item{Data: bytes.Join(texts, []byte("\n"))}
}

// asBodyOf returns an HTTP reply that has the item as its body, and nothing of the real one's headers.
func (i Item) asBodyOf(reply *Reply) *Reply {
	return &Reply{
		Status:  http.StatusOK,
		Header:  http.Header{"Content-Type": {cmp.Or(i.MediaType, "text/plain; charset=utf-8")}},
		Body:    i.Data,
		ReadAt:  reply.ReadAt,
		Secrets: reply.Secrets,
	}
}
