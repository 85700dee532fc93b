//go:build slow

package search

import (
	"encoding/csv"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"toolgate/internal/authoring/importing"
	"toolgate/internal/authoring/lint"
	"toolgate/internal/authoring/openapi"
	"toolgate/internal/base/jsontree"
	"toolgate/internal/contract"
	"toolgate/internal/rig"
	"toolgate/internal/state/catalog"
)

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func listedOf(b *testing.B, name string, c *contract.Contract) *catalog.Listed {
	definition, err := c.Definition(name, contract.Digest(nil), false)
	check(b, err)
	return &catalog.Listed{Name: name, Definition: definition}
}

// realTools returns 10,000 tools, from the corpus's largest APIs again and again.
func realTools(b *testing.B) []*catalog.Listed {
	const count = 10_000
	var contracts []*contract.Contract
	for _, path := range rig.LargestSpecs(b) {
		imported, err := openapi.Import(path, openapi.Options{Service: "s", BaseURL: "https://s.example", Writes: true})
		check(b, err)
		doc, _ := lint.Parse(imported.Document)
		for i := range doc.Operations {
			contracts = append(contracts, doc.Contract(i))
		}
	}

	var tools []*catalog.Listed
	for i := range count {
		c := contracts[i%len(contracts)]
		tools = append(tools, listedOf(b, fmt.Sprintf("s%d_%s", i/len(contracts), c.Operation.ID), c))
	}
	return tools
}

func BenchmarkAmong10000Tools(b *testing.B) {
	tools := realTools(b)
	isVisible := allVisible(tools)
	built := newIndex(tools, &index{})

	b.Run("first index", func(b *testing.B) {
		for b.Loop() {
			newIndex(tools, &index{})
		}
	})
	b.Run("index after a change", func(b *testing.B) {
		for b.Loop() {
			newIndex(tools[1:], built)
		}
	})
	for name, query := range map[string]string{
		"short":    "merge a pull request",
		"sentence": "I want to refund a customer's payment, and then send them a text message with their new balance",
		"worst":    commonestWords(built),
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				built.search(query, isVisible, 5)
			}
		})
	}
}

// commonestWords returns the query that reads the most postings.
func commonestWords(x *index) string {
	terms := strings.Fields(x.vocabulary)
	slices.SortStableFunc(terms, func(a, b string) int {
		return len(x.postings[b]) - len(x.postings[a])
	})
	return strings.Join(terms[:2*maxConcepts], " ")
}

// BenchmarkMetaTool reports how often a query's tool is among the first that are found. METATOOL names the folder
// dataset of github.com/HowieHwong/MetaTool, whose authors made the queries and labelled them.
func BenchmarkMetaTool(b *testing.B) {
	folder := os.Getenv("METATOOL")
	if folder == "" {
		b.Skip("METATOOL names no folder")
	}
	data, err := os.ReadFile(filepath.Join(folder, "plugin_des.json"))
	check(b, err)
	descriptions, err := jsontree.Parse(data)
	check(b, err)
	table, err := os.Open(filepath.Join(folder, "data", "all_clean_data.csv"))
	check(b, err)
	defer table.Close()
	rows, err := csv.NewReader(table).ReadAll()
	check(b, err)
	queries := rows[1:]

	var tools []*catalog.Listed
	for name, description := range descriptions.Members() {
		c := &contract.Contract{
			Service:   contract.Service{Name: "s", Version: "1"},
			Operation: contract.Operation{Purpose: description.Str()},
		}
		tools = append(tools, listedOf(b, importing.SnakeCase(name), c))
	}
	built := newIndex(tools, &index{})

	for b.Loop() {
		var first, amongFive float64
		for _, row := range queries {
			place := slices.Index(names(built.search(row[0], allVisible(tools), 5)), importing.SnakeCase(row[1]))
			if place >= 0 {
				amongFive++
			}
			if place == 0 {
				first++
			}
		}
		b.ReportMetric(float64(len(queries)), "queries")
		b.ReportMetric(float64(len(tools)), "tools")
		b.ReportMetric(first/float64(len(queries)), "recall@1")
		b.ReportMetric(amongFive/float64(len(queries)), "recall@5")
	}
}
