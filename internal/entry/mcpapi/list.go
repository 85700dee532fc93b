package mcpapi

import (
	"bytes"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/state/catalog"
)

// listResult is the result of tools/list.
type listResult struct {
	Tools []jsontext.Value `json:"tools"`
	// TTLMS is always 0. No client may keep the list, so an unpublished tool is gone from the very next one.
	TTLMS      int    `json:"ttlMs"`
	CacheScope string `json:"cacheScope"`
	NextCursor string `json:"nextCursor,omitzero"`
	commonMembers
}

// listTools answers tools/list.
func (h *handler) listTools(w http.ResponseWriter, r *http.Request, arrival catalog.Arrival, msg *message) error {
	offer, err := h.Gateway.List(r.Context(), arrival)
	if err != nil {
		return err
	}
	cursor := msg.params.Get("cursor")
	if !isCursor(cursor) {
		return errBadCursor
	}

	tools := offer.Tools()
	if offer.Searches {
		tools = searchToolsFor(tools)
	}
	page := pageAfter(tools, cursor.Str())
	frame, err := encodeResult(msg, listResult{
		CacheScope:    "private",
		NextCursor:    page.nextCursor,
		commonMembers: msg.commonMembers(),
	})
	if err != nil {
		return err
	}
	writeJSON(w, http.StatusOK, page.insertInto(frame))
	return nil
}

// isCursor accepts no cursor, an empty one, or a tool's name: a cursor is the last name of the page before.
func isCursor(cursor *jsontree.Value) bool {
	if cursor.IsNull() {
		return true
	}
	if !cursor.Is(jsontree.String) {
		return false
	}
	return cursor.Text == "" || contract.ValidToolName(cursor.Text)
}

// toolPage is the tools of one reply.
type toolPage struct {
	tools []*catalog.Listed
	// size is what the definitions take of a Lambda reply, with a comma after each.
	size int
	// nextCursor is "" on the last page.
	nextCursor string
}

// pageAfter returns the tools whose names come after the cursor. It takes as many as fit a Lambda reply,
// because some clients never ask for a second page.
func pageAfter(tools []*catalog.Listed, cursor string) toolPage {
	for len(tools) > 0 && tools[0].Name <= cursor {
		tools = tools[1:]
	}

	size := 0
	lastName := cursor
	for i, tool := range tools {
		if size+tool.QuotedSize > contract.MaxLambdaBody {
			return toolPage{tools: tools[:i], size: size, nextCursor: lastName}
		}
		size += tool.QuotedSize + len(",")
		lastName = tool.Name
	}
	return toolPage{tools: tools, size: size}
}

// toolsOpening marks where the definitions go. It cannot occur earlier, inside the id, because a string
// has its quotes escaped.
var toolsOpening = []byte(`"tools":[`)

// insertInto copies the definitions into an encoded reply whose list of tools is empty.
//
// This is the one place where JSON is joined by hand. The definitions were encoded when the catalog
// changed, and the encoder would parse them all again for every list, which takes several times as long
// as the rest of the request.
func (p toolPage) insertInto(frame []byte) []byte {
	at := bytes.Index(frame, toolsOpening) + len(toolsOpening)

	reply := make([]byte, 0, len(frame)+p.size)
	reply = append(reply, frame[:at]...)
	for i, tool := range p.tools {
		if i > 0 {
			reply = append(reply, ',')
		}
		reply = append(reply, tool.Definition...)
	}
	return append(reply, frame[at:]...)
}
