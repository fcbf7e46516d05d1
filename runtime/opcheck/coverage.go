package opcheck

import (
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A Coverage says what an op has in this program, whether or not the machine has the devices.
type Coverage struct {
	Op       string
	Kernels  map[string][]string // by device, the element types of the key; "all" stands for every one
	Gradient bool
}

func survey(op *rt.Op) *Coverage {
	c := &Coverage{Op: op.Name, Kernels: map[string][]string{}, Gradient: op.HasGradient()}
	for _, device := range rt.Kinds() {
		dtypes := keyTypes(op, device)
		if len(dtypes) == len(preferredTypes) || slices.Contains(dtypes, 0) {
			c.Kernels[device.String()] = []string{"all"}
			continue
		}
		for _, dtype := range slices.Sorted(slices.Values(dtypes)) {
			c.Kernels[device.String()] = append(c.Kernels[device.String()], dtype.String())
		}
	}
	return c
}

// preferredTypes has the most exact first, since a failing case shrinks toward that.
var preferredTypes = []rt.DType{
	rt.Float64, rt.Float32, rt.Int64, rt.Int32, rt.Float16, rt.BFloat16, rt.Complex128, rt.Complex64,
	rt.Int16, rt.Int8, rt.Uint8, rt.Uint16, rt.Uint32, rt.Uint64, rt.Bool,
}

// keyTypes returns the element types for which a device has a kernel. If no type picks the op's kernel, the one type is zero.
func keyTypes(op *rt.Op, device rt.Device) []rt.DType {
	candidates := slices.Clone(preferredTypes)
	if op.Key == "" && op.Elements == nil {
		candidates = []rt.DType{0}
	}
	return slices.DeleteFunc(candidates, func(dtype rt.DType) bool {
		return op.Elements != nil && !slices.Contains(op.Elements, dtype) || op.CanRun(device, dtype) != nil
	})
}
