package search

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"toolgate/internal/base/jsontree"
	"toolgate/internal/contracttest"
	"toolgate/internal/state/catalog"
)

// listed returns a tool with a description. Its input schema has the properties, which are JSON.
func listed(name, description, properties string) *catalog.Listed {
	const format = `{"name":%q,"description":%s,"inputSchema":{"type":"object","properties":{%s}}}`
	definition := fmt.Appendf(nil, format, name, jsontree.NewString(description), properties)
	return &catalog.Listed{Name: name, Definition: definition}
}

func allVisible(tools []*catalog.Listed) []bool {
	return slices.Repeat([]bool{true}, len(tools))
}

func names(tools []*catalog.Listed) []string {
	var all []string
	for _, tool := range tools {
		all = append(all, tool.Name)
	}
	return all
}

func TestAQueryFindsItsToolFirst(t *testing.T) {
	t.Parallel()
	tools := []*catalog.Listed{
		listed("issues_delete", "Delete an issue.", ""),
		listed("issues_create", "Create an issue.", ""),
		listed("repos", "Lists a person's things.", `"sortOrder":{"enum":["stargazers"]}`),
		listed("hooks", "Manage webhooks on GitHub.", `"a":{"items":{"description":"A fingerprint."}}`),
		listed("light_off", "Switch the light.", ""),
		listed("light_on", "Switch the light.", ""),
		listed("helper", "Can help with any need.", ""),
		listed("get", "Fetch anything.", ""),
		listed("get_get", "Get, get, get.", ""),
		listed("zh_weather", "查询城市的天气预报", ""),
		listed("zh_cat", "给猫喂食", ""),
		listed("ja", "カレンダーに予定を追加します", ""),
		listed("ko", "주문을 취소합니다", ""),
		listed("th", "ค้นหาร้านอาหารใกล้เคียง", ""),
		listed("ru", "Список заказов клиента", ""),
		listed("de", "Rechnungsnummer prüfen", ""),
		listed("hi", "मौसम की जानकारी", ""),
	}
	firstFor := map[string]string{
		"deleting issues":    "issues_delete",
		"remove an issue":    "issues_delete",
		"add a new issue":    "issues_create",
		"my repositories":    "repos",
		"sort order":         "repos",
		"help me with repos": "repos",
		"stargazer":          "repos",
		"fingerprint":        "hooks",
		"web hook":           "hooks",
		"github":             "hooks",
		"ＧｉｔＨｕｂ":             "hooks",
		"turn a light on":    "light_on",
		"turn a light off":   "light_off",
		" GET ":              "get",
		"明天北京天气怎么样":          "zh_weather",
		"猫":                  "zh_cat",
		"ｶﾚﾝﾀﾞｰ":             "ja",
		"明日の予定":              "ja",
		"주문 취소":              "ko",
		"ร้านอาหาร":          "th",
		"ЗАКАЗЫ":             "ru",
		"Rechnung":           "de",
		"prufen":             "de",
		"आज का मौसम":         "hi",

		"the zebra on it": "",
		"?!":              "",
		"\u0301\xff":      "",
	}

	finder := NewFinder()
	for query, want := range firstFor {
		found, err := finder.Find(t.Context(), tools, allVisible(tools), query, 1)
		if got := strings.Join(names(found), ""); err != nil || got != want {
			t.Errorf("%q finds %q, %v; want %q", query, got, err, want)
		}
	}
}

var someWords = strings.Fields("add create issue issues repo repository repost the on web hook webhook 天气 天 x")

func drawText(t *rapid.T) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(someWords), 0, 6).Draw(t, "words"), " ")
}

// One finder follows a catalog through its changes, and is told which tools are hidden. Another only ever knows the
// visible ones. They must agree, so neither a hidden tool nor one that is gone leaves a trace in any result.
func TestOnlyTheVisibleToolsDecideAResult(t *testing.T) {
	t.Parallel()
	contracttest.Check(t, func(t *rapid.T) {
		var all []*catalog.Listed
		for i := range 12 {
			all = append(all, listed(fmt.Sprintf("tool_%02d", i), drawText(t), ""))
		}

		following := NewFinder()
		for range 3 {
			var live, visible []*catalog.Listed
			var isVisible []bool
			for _, tool := range all {
				switch rapid.SampledFrom([]string{"gone", "hidden", "visible"}).Draw(t, "state") {
				case "hidden":
					live = append(live, tool)
					isVisible = append(isVisible, false)
				case "visible":
					live = append(live, tool)
					isVisible = append(isVisible, true)
					visible = append(visible, tool)
				}
			}

			query := rapid.SampledFrom([]string{drawText(t), "tool_03"}).Draw(t, "query")
			got, _ := following.Find(t.Context(), live, isVisible, query, 5)
			want, _ := NewFinder().Find(t.Context(), visible, allVisible(visible), query, 5)
			if !slices.Equal(got, want) {
				t.Fatalf("%q finds %v, and among the visible tools alone %v", query, names(got), names(want))
			}
		}
	})
}
