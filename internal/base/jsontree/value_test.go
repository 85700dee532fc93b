package jsontree

import (
	"slices"
	"testing"
)

func TestInt(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name   string
		text   string
		want   int64
		wantOK bool
	}{
		{name: "digits", text: "-2", want: -2, wantOK: true},
		{name: "digits that no float holds", text: "9007199254740993", want: 9007199254740993, wantOK: true},
		{name: "a zero fraction", text: "2.0", want: 2, wantOK: true},
		{name: "an exponent", text: "2e3", want: 2000, wantOK: true},
		{name: "a fraction", text: "2.5"},
		{name: "too large to be exact", text: "1e17"},
		{name: "a string", text: `"2"`},
		{name: "absent", text: ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got, ok := parse(t, test.text).Int()
			if got != test.want || ok != test.wantOK {
				t.Errorf("got %d, %t", got, ok)
			}
		})
	}
}

func TestStrings(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		text string
		want []string
	}{
		{name: "a lone string", text: `"a"`, want: []string{"a"}},
		{name: "a mixed array", text: `["a",1,"b"]`, want: []string{"a", "b"}},
		{name: "an object", text: `{"a":"b"}`},
		{name: "absent", text: ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			got := parse(t, test.text).Strings()
			if !slices.Equal(got, test.want) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestEditingACopyLeavesTheOriginal(t *testing.T) {
	t.Parallel()
	const text = `{"a":1,"b":2,"c":3}`
	original := parse(t, text)

	edited := original.Copy()
	edited.Set("a", NewBool(true))
	edited.Set("d", NewStrings("x"))
	edited.Delete("b")
	edited.Delete("absent")

	if edited.String() != `{"a":true,"c":3,"d":["x"]}` {
		t.Errorf("the copy is %s", edited)
	}
	if original.String() != text {
		t.Errorf("the original is %s", original)
	}
}

func TestEqual(t *testing.T) {
	t.Parallel()
	tests := []struct {
		name string
		a    string
		b    string
		want bool
	}{
		{name: "keys in another order", a: `{"a":1,"b":2}`, b: `{"b":2,"a":1}`, want: true},
		{name: "whole numbers spelt differently", a: "100", b: "1e2", want: true},
		{name: "fractions spelt differently", a: "0.5", b: "5e-1", want: true},
		{name: "both absent", a: "", b: "", want: true},
		{name: "absent and null", a: "", b: "null"},
		{name: "elements in another order", a: "[1,2]", b: "[2,1]"},
		{name: "another key", a: `{"a":null}`, b: `{"b":null}`},
		{name: "a number and its digits", a: "1", b: `"1"`},
		{name: "ids that share a float", a: "9007199254740993", b: "9007199254740992"},
		{name: "ids too long for an int", a: "90071992547409930001", b: "90071992547409930002"},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			a := parse(t, test.a)
			b := parse(t, test.b)
			if Equal(a, b) != test.want || Equal(b, a) != test.want {
				t.Errorf("want %t both ways", test.want)
			}
		})
	}
}

func TestDistinct(t *testing.T) {
	t.Parallel()
	values := parse(t, `["a",1,"",1.0,"1","a",null,{},{}]`).Items
	got := NewArray(Distinct(values)...)
	if got.String() != `["a",1,"","1",null,{}]` {
		t.Errorf("got %s", got)
	}
}
