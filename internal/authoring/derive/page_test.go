package derive_test

import (
	"fmt"
	"strings"
	"testing"

	"toolgate/internal/authoring/derive"
	"toolgate/internal/contract"
)

// pageText returns a page rule's values, and after a bar each change to a position.
func pageText(c *derive.Contract) string {
	var words []string
	for key, value := range c.Rules().Get("page").Members() {
		if key == "style" || key == "argument" {
			words = append(words, value.Text)
		} else if key != "limit_argument" {
			words = append(words, key+"="+value.Text)
		}
	}
	for _, change := range c.Changes {
		if change.Argument == c.Result.Page.Argument {
			words = append(words, "|", change.Keywords.String())
		}
	}
	return strings.Join(words, " ")
}

type pageTest struct {
	name      string
	arguments string
	// reply has %s in place of the array of records.
	reply  string
	header string
	want   string
}

func (test pageTest) derive(t *testing.T) *derive.Contract {
	return fromExample(t, test.arguments, fmt.Sprintf(test.reply, `[{id: a}]`), test.header)
}

var conventions = []pageTest{
	{
		name:      "Django REST by page",
		arguments: `page: integer, page_size: integer`,
		reply:     `{count: 9, next: "http://h/things?page=2", previous: null, results: %s}`,
		want:      `link page next=/next`,
	},
	{
		name:      "Django REST by cursor, seen on its last page",
		arguments: `cursor: string`,
		reply:     `{next: null, previous: null, results: %s}`,
		want:      `link cursor next=/next`,
	},
	{
		name:      "Django Ninja, whose count could be the page's",
		arguments: `limit: integer, offset: integer`,
		reply:     `{items: %s, count: 9}`,
		want:      `offset offset`,
	},
	{
		name:      "FastAPI",
		arguments: `skip: integer, limit: integer`,
		reply:     `%s`,
		want:      `offset skip`,
	},
	{
		name:      "Spring",
		arguments: `page: integer, size: integer`,
		reply:     `{content: %s, totalElements: 9, last: false, sort: [{property: a}]}`,
		want:      `page page | {"default":0}`,
	},
	{
		name:      "a number of pages, beside a next that ends in zero",
		arguments: `page: {type: integer, default: 1}`,
		reply:     `{pagination: {next: 2, count: 9, total_pages: 2}, results: %s}`,
		want:      `page page pages=/pagination/total_pages`,
	},
	{
		name:      "a marker that needs a switch",
		arguments: `offset: integer, marker: string, usemarker: boolean`,
		reply:     `{entries: %s, next_marker: a, total_count: 9}`,
		want:      `offset offset total=/total_count`,
	},
	{
		name:      "a Link header that is only described, beside a page that is only described as deprecated",
		arguments: `page: {type: integer, description: "DEPRECATED: see the Link header"}, page_token: string`,
		reply:     `%s`,
		want:      `link page_token`,
	},
	{
		name:      "an id to start from, as the reply states it",
		arguments: `from: {type: string, description: An id}, limit: integer`,
		reply:     `{results: %s, next: b}`,
		want:      `cursor from next=/next`,
	},
	{
		name:      "an echo of the cursor, beside the page's end",
		arguments: `starting_after: string`,
		reply:     `{data: %s, starting_after: z, first: a, last: b, more: true}`,
		want:      `cursor starting_after next=/last more=/more`,
	},
	{
		name:      "a page within the reply, with a link and a cursor",
		arguments: `after: string`,
		reply:     `{artists: {items: %s, next: "http://h/things?after=a", cursors: {after: a}}}`,
		want:      `link after next=/artists/next`,
	},
	{
		name:      "an object about the next page",
		arguments: `starting_after: string`,
		reply:     `{data: %s, pages: {next: {page: 2, starting_after: a}}}`,
		want:      `cursor starting_after next=/pages/next/starting_after`,
	},
	{
		name:      "an offset that is described by its page",
		arguments: `startAt: {type: integer, description: "The first item to return (page offset)."}`,
		reply:     `{expand: a, total: 9, issues: %s}`,
		want:      `offset startAt total=/total`,
	},
	{
		name:  "a cursor that only the link shows",
		reply: `{data: %s, links: {next: "/things?limit=5&cursor=a"}}`,
		want:  `link cursor next=/links/next | {"type":"string","description":"Which page to get, as next_page says."}`,
	},
	{
		name:      "a minimum of zero, which a number of pages must not rely on",
		arguments: `page: {type: integer, minimum: 0}`,
		reply:     `{items: %s, total_pages: 3}`,
		want:      `page page | {"default":0}`,
	},
	{
		name:      "a link that may have either of two numbers",
		arguments: `page: integer, offset: integer`,
		reply:     `{items: %s, links: {next: null}}`,
		want:      `offset offset`,
	},
	{
		name:      "has_more, and no cursor but the ids",
		arguments: `after: {type: string, description: A cursor}, before: string`,
		reply:     `{data: %s, has_more: true}`,
		want:      `cursor after more=/has_more last=/id`,
	},
	{
		name:      "a link, where every argument is a string",
		arguments: `start_position: string, count: string`,
		reply:     `{envelopes: %s, nextUri: null}`,
		want:      `link start_position next=/nextUri`,
	},
	{
		name:      "HAL",
		arguments: `page: integer`,
		reply:     `{_embedded: {things: %s}, _links: {next: {href: "/things?page=1"}}}`,
		want:      `link page next=/_links/next/href`,
	},
	{
		name:      "Hydra",
		arguments: `page: integer, itemsPerPage: integer`,
		reply:     `{"hydra:member": %s, "hydra:view": {"@id": x, "hydra:next": "/things?page=2"}}`,
		want:      `link page next=/hydra:view/hydra:next`,
	},
	{
		name:      "JSON:API",
		arguments: `"page[number]": integer, "page[size]": integer`,
		reply:     `{data: %s, included: [{id: b}], links: {next: "/things?page%%5Bnumber%%5D=2"}}`,
		want:      `link page[number] next=/links/next`,
	},
	{
		name:      "ASP.NET",
		arguments: `PageNumber: integer, PageSize: integer`,
		reply:     `{items: %s, totalCount: 9, hasNextPage: true}`,
		want:      `page PageNumber more=/hasNextPage | {"default":1}`,
	},
	{
		name:      "Strapi",
		arguments: `"pagination[page]": integer, "pagination[withCount]": boolean`,
		reply:     `{data: %s, meta: {pagination: {page: 1, total: 9}}}`,
		want:      `page pagination[page] | {"default":1}`,
	},
	{
		name:      "a number with no sign that counts from one",
		arguments: `page: {type: integer, minimum: 0, default: 1}, size: {type: integer, maximum: 50}`,
		reply:     `{data: {list: %s, total: 9}, code: 0}`,
		want:      `page page total=/data/total | {"minimum":1}`,
	},
	{
		name:      "pages that are described as counting from zero",
		arguments: `pageIndex: {type: integer, description: "Starts at 0."}`,
		reply:     `%s`,
		want:      `page pageIndex | {"default":0}`,
	},
	{
		name:      "OData, whose $top would end the links",
		arguments: `$skip: integer, $top: integer`,
		reply:     `{value: %s, "@odata.nextLink": "http://h/things?$skip=5"}`,
		want:      `offset $skip`,
	},
	{
		name:      "SCIM, whose total would end one short",
		arguments: `startIndex: integer, count: integer`,
		reply:     `{schemas: [a], Resources: %s, totalResults: 9, itemsPerPage: 1}`,
		want:      `offset startIndex | {"default":1}`,
	},
	{
		name:      "first and max",
		arguments: `first: integer, max: integer`,
		reply:     `%s`,
		want:      `offset first`,
	},
	{
		name:      "Google, beside a token that is for no page",
		arguments: `pageToken: string, syncToken: string`,
		reply:     `{nextSyncToken: s, things: %s, nextPageToken: p}`,
		want:      `cursor pageToken next=/nextPageToken`,
	},
	{
		name:      "AWS, which echoes the marker too",
		arguments: `Marker: string`,
		reply:     `{Marker: a, NextMarker: b, IsTruncated: true, Things: %s}`,
		want:      `cursor Marker next=/NextMarker more=/IsTruncated`,
	},
	{
		name:      "a connection",
		arguments: `first: integer, after: string, before: string`,
		reply:     `{nodes: %s, pageInfo: {startCursor: a, endCursor: b, hasNextPage: true}}`,
		want:      `cursor after next=/pageInfo/endCursor more=/pageInfo/hasNextPage`,
	},
	{
		name:      "an offset that is a token",
		arguments: `offset: string`,
		reply:     `{data: %s, next_page: {offset: abc, uri: "http://h/things?offset=abc"}}`,
		want:      `cursor offset next=/next_page/offset`,
	},
	{
		name:      "a page that is a token",
		arguments: `page: string`,
		reply:     `{data: %s, next_page: abc}`,
		want:      `cursor page next=/next_page`,
	},
	{
		name:      "the last id, as the reply states it",
		arguments: `after: string, before: string`,
		reply:     `{data: %s, first_id: a, last_id: a, has_more: true}`,
		want:      `cursor after next=/last_id more=/has_more`,
	},
	{
		name:      "the last id, from the record",
		arguments: `starting_after: string, ending_before: string`,
		reply:     `{data: %s, has_more: true}`,
		want:      `cursor starting_after more=/has_more last=/id`,
	},
	{
		name:      "a Link header",
		arguments: `page: integer, since: {type: string, format: date-time}`,
		reply:     `%s`,
		header:    "Link",
		want:      `link page`,
	},
	{
		name:      "a Link header that is about something else",
		arguments: `page: integer`,
		reply:     `%s`,
		header:    `Link: </style.css>; rel=preload`,
		want:      `page page | {"default":1}`,
	},
	{
		name:      "the next page in a header",
		arguments: `page: {type: integer, default: 1}`,
		reply:     `%s`,
		header:    "X-Next-Page",
		want:      `page page next_header=X-Next-Page`,
	},
}

func TestConventionsOfPaging(t *testing.T) {
	t.Parallel()
	for _, test := range conventions {
		t.Run(test.name, func(t *testing.T) {
			checkEqual(t, pageText(test.derive(t)), test.want)
		})
	}
}

// In these rows, want is a part of the remark.
var doubts = []pageTest{
	{
		name:      "a cursor that comes from nowhere",
		arguments: `cursor: string`,
		reply:     `%s`,
		want:      "where the next value of cursor comes from",
	},
	{
		name:  "a link that no argument takes",
		reply: `{value: %s, nextLink: "http://h/things?$skipToken=a"}`,
		want:  `the next link has "$skipToken"`,
	},
	{
		name:      "a link whose position is not the declared one",
		arguments: `cursor: string`,
		reply:     `{value: %s, next_url: "http://h/things?other=a"}`,
		want:      "No page rule",
	},
	{
		name:      "an index with no known start",
		arguments: `pageIndex: integer`,
		reply:     `%s`,
		want:      "counts from 0 or from 1",
	},
	{
		name:      "ids in an order that is not known",
		arguments: `after: {type: string, description: A message id}, before: string`,
		reply:     `%s`,
		want:      "may lead either way",
	},
	{
		name:      "the start of a range",
		arguments: `start: integer, end: integer, limit: integer`,
		reply:     `%s`,
		want:      "none is known to choose a page",
	},
	{
		name:      "a time",
		arguments: `from: {type: integer, description: Unix time}, after: {type: string, format: date}, limit: integer`,
		reply:     `%s`,
		want:      "none is known to choose a page",
	},
	{
		name:      "a position within an argument",
		arguments: `filter: {type: object, properties: {skip: {type: integer}}}`,
		reply:     `%s`,
		want:      "within the argument filter",
	},
	{
		name:  "several values for the next page",
		reply: `{items: %s, next_page_params: {block: 1, index: 2}}`,
		want:  "No page rule",
	},
	{
		name:      "an offset that may be an id",
		arguments: `index_offset: integer`,
		reply:     `%s`,
		want:      "where the next value of index_offset comes from",
	},
	{
		name:      "two lists",
		arguments: `page: integer`,
		reply:     `{users: %s, teams: [{id: b}]}`,
		want:      "of which list",
	},
	{
		name:      "a cursor that ends in zero",
		arguments: `cursor: integer`,
		reply:     `{ids: %s, next_cursor: 0}`,
		want:      "No page rule",
	},
}

func TestWhereUnsureThereIsNoPageButARemark(t *testing.T) {
	t.Parallel()
	for _, test := range doubts {
		t.Run(test.name, func(t *testing.T) {
			derived := test.derive(t)
			checkEqual(t, pageText(derived), "")
			checkContains(t, strings.Join(derived.Remarks, " "), test.want)
		})
	}
}

func TestThePageSizeFits(t *testing.T) {
	t.Parallel()
	const short = `[{id: 1}]`
	const long = `[{id: 1, body: a, text: a, summary: a, notes: a, details: a, content: a, html: a, markdown: a}]`
	tests := []struct {
		limit string
		reply string
		want  string
	}{
		{limit: `integer`, reply: short, want: `{"default":20}`},
		{limit: `integer`, reply: long, want: `{"default":10}`},
		{limit: `string`, reply: short, want: `{"default":"20"}`},
		{limit: `{type: integer, default: 500}`, reply: short, want: `{"default":20}`},
		{limit: `{type: integer, maximum: 15}`, reply: short, want: `{"default":15}`},
		{limit: `{type: integer, minimum: 50}`, reply: short, want: `{"default":50}`},
		{limit: `{type: integer, default: 10}`, reply: short},
		{limit: `{type: integer, enum: [25, 50]}`, reply: short},
	}
	for _, test := range tests {
		var got string
		for _, change := range fromExample(t, "offset: integer, limit: "+test.limit, test.reply).Changes {
			got += change.Keywords.String()
		}
		checkEqual(t, got, test.want)
	}
}

func TestASizeGoesWithItsOwnKindOfPosition(t *testing.T) {
	t.Parallel()
	const others = `, pageSize: integer, start: integer, limit: integer`
	checkEqual(t, fromExample(t, `page: integer`+others, `[{id: 1}]`).Result.Page.LimitArgument, "limit")
	checkEqual(t, fromExample(t, `page: {default: 1}`+others, `[{id: 1}]`).Result.Page.LimitArgument, "pageSize")
}

func TestNoDefaultGoesOnWhatIsNoPageSize(t *testing.T) {
	t.Parallel()
	for _, arguments := range []string{
		`page: {default: 1}, size: {type: integer, description: Only shoes of this size}`,
		`page: {default: 1}, size: string`,
		`page: {default: 1}, length: integer`,
		`$skiptoken: string, $top: integer`,
	} {
		derived := fromExample(t, arguments, `{value: [{id: 1}], "@odata.nextLink": null}`)
		if derived.Result.Page.LimitArgument != "" || derived.Changes != nil {
			t.Errorf("%s gives %s and %v", arguments, derived.Rules(), derived.Changes)
		}
	}
}

func TestACursorThatOnlyRepeatsTheRequestGivesNoRule(t *testing.T) {
	t.Parallel()
	cursor := derive.Argument{Name: "cursor", Param: contract.Param{In: contract.InQuery, Name: "cursor"}}
	for description, want := range map[string]string{
		"The cursor of this page.":                   "",
		"Where this page ends, and the next starts.": "cursor cursor next=/cursor",
	} {
		reply := &derive.Shape{Kinds: derive.Object, Members: []derive.Member{
			{Name: "items", Shape: &derive.Shape{Kinds: derive.Array}},
			{Name: "cursor", Shape: &derive.Shape{Kinds: derive.Text, Description: description}},
		}}
		derived := derive.Result(&derive.Operation{Reply: reply, Arguments: []derive.Argument{cursor}})
		checkEqual(t, pageText(derived), want)
	}
}
