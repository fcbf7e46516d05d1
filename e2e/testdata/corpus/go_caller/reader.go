package main

import (
	"strconv"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A reader undoes encode of every_op/values.py.
type reader struct {
	words  []string
	device rt.Device
}

func (r *reader) word() (word string) {
	word, r.words = r.words[0], r.words[1:]
	return word
}

func (r *reader) value() rt.Value {
	switch kind := r.word(); kind {
	case "omitted":
		return rt.Value{}
	case "none":
		return rt.None
	case "bool":
		return rt.ValueOf(r.word() == "True")
	case "int":
		return rt.ValueOf(rt.Must(strconv.Atoi(r.word())))
	case "float":
		return rt.ValueOf(rt.Must(strconv.ParseFloat(r.word(), 64)))
	case "str":
		return rt.ValueOf(r.word())
	case "dtype":
		return rt.ValueOf(dtypeNamed(r.word()))
	case "tensor":
		t := rt.Must(r.device.Empty(rt.Int64, rt.As[[]int](r.value())...))
		for i, n := range rt.As[[]int](r.value()) {
			rt.Data[int64](t)[i] = int64(n)
		}
		return rt.ValueOf(t)
	default:
		items := make([]rt.Value, rt.Must(strconv.Atoi(r.word())))
		for i := range items {
			items[i] = r.value()
		}
		if kind == "list" {
			return rt.ValueOf(items).AsList()
		}
		return rt.ValueOf(items)
	}
}

func dtypeNamed(name string) rt.DType {
	for dtype := rt.Bool; dtype.Valid(); dtype++ {
		if dtype.String() == name {
			return dtype
		}
	}
	panic("no element type is named " + name)
}
