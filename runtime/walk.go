package runtime

// Tensors yields every tensor in v, however deeply it is nested. It skips nil.
func (v Value) Tensors(yield func(*Tensor) bool) { v.walkTensors(yield) }

// appendTensors is [Value.Tensors] for hot paths, where most values are one tensor.
func (v Value) appendTensors(list []*Tensor) []*Tensor {
	if v.typ == TensorType {
		return append(list, v.tensor())
	}
	return v.appendNested(list)
}

func (v Value) appendNested(list []*Tensor) []*Tensor {
	if elem := v.typ.Elem(); elem == TensorType || elem == AnyType {
		for i := range v.Len() {
			list = v.Index(i).appendTensors(list)
		}
	}
	return list
}

func (v Value) walkTensors(yield func(*Tensor) bool) bool {
	if v.typ == TensorType {
		return yield(v.tensor())
	}
	if elem := v.typ.Elem(); elem == TensorType || elem == AnyType {
		for i := range v.Len() {
			if !v.Index(i).walkTensors(yield) {
				return false
			}
		}
	}
	return true
}

// MapTensors returns a value like v in which f has replaced every tensor.
func (v Value) MapTensors(f func(*Tensor) (*Tensor, error)) (Value, error) {
	return v.mapLeaves(false, f)
}

// mapLeaves is MapTensors. With copyAll, the result shares no slice with v.
func (v Value) mapLeaves(copyAll bool, f func(*Tensor) (*Tensor, error)) (Value, error) {
	if v.typ == TensorType {
		t, err := f(v.tensor())
		return t.Value(), err
	}
	if elem := v.typ.Elem(); !v.typ.IsSequence() || elem != TensorType && elem != AnyType && !copyAll {
		return v, nil
	}
	mapped := make([]Value, v.Len())
	for i := range mapped {
		item := v.Index(i)
		if v.typ.Elem() == TensorType {
			item = item.tensor().Value() // let f see a nil
		}
		var err error
		if mapped[i], err = item.mapLeaves(copyAll, f); err != nil {
			return v, err
		}
	}
	return pack(v.typ, ValueOf(mapped)), nil
}
