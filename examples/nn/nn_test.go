package nn

import (
	"slices"
	"testing"

	"github.com/goopgen/go-opgen/emit/golden"
	"github.com/goopgen/go-opgen/project"
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/opcheck"
)

func TestKernels(t *testing.T) { opcheck.Test(t, Library, opcheck.Options{Cases: 30}) }

func TestGeneratedCodeIsCurrent(t *testing.T) {
	files, err := project.Generate("opgen.yaml")
	if err != nil {
		t.Fatal(err)
	}
	golden.Files(t, ".", files)
}

func TestDenseLayer(t *testing.T) {
	ctx := t.Context()
	x := rt.Must(rt.FromSlice([]float64{1, 2, 3, 4}, 2, 2))
	bias := rt.Must(rt.FromSlice([]float64{-10, 1}))
	y := rt.Must(Relu(ctx, rt.Must(Add(ctx, rt.Must(Matmul(ctx, x, x)), bias))))
	if got, want := rt.Data[float64](y), []float64{0, 11, 5, 23}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
