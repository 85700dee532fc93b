package cli

import (
	"maps"
	"testing"
)

func TestVariablesFlag(t *testing.T) {
	tests := []struct {
		pair    string
		want    variablesFlag
		wantErr string
	}{
		{pair: "b_2=x=y,z", want: variablesFlag{"A": "1", "b_2": "x=y,z"}},
		{pair: "B=", want: variablesFlag{"A": "1", "B": ""}},
		{pair: "A=1", want: variablesFlag{"A": "1"}},
		{pair: "A=2", wantErr: "already been given"},
		{pair: "B", wantErr: "NAME=VALUE"},
		{pair: "=x", wantErr: "a name has only"},
		{pair: "${B}=x", wantErr: "a name has only"},
		{pair: "B =x", wantErr: "a name has only"},
		{pair: "B=\xff", wantErr: "UTF-8"},
	}
	for _, test := range tests {
		t.Run(test.pair, func(t *testing.T) {
			flag := variablesFlag{"A": "1"}
			err := flag.Set(test.pair)
			checkError(t, err, test.wantErr)
			if err == nil && !maps.Equal(flag, test.want) {
				t.Errorf("got %#v, want %#v", flag, test.want)
			}
		})
	}
}
