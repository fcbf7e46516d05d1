package lib

import (
	"encoding/json"
	"os"
	"testing"

	rt "github.com/goopgen/go-opgen/runtime"
)

func TestDefaultsComeBackUnchanged(t *testing.T) {
	var ops []struct {
		Name    string
		Strings map[int]string
	}
	if err := json.Unmarshal(rt.Must(os.ReadFile("expected.json")), &ops); err != nil || len(ops) != len(Library.Ops()) {
		t.Fatal(len(ops), err)
	}
	for _, op := range ops {
		for i, want := range op.Strings {
			if got := rt.As[string](rt.Must(Library.Op(op.Name)).Args[i].Default); got != want {
				t.Errorf("%s: got %q, want %q", op.Name, got, want)
			}
		}
	}
}
