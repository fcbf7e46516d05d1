package ascend

import (
	"slices"
	"sync"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/internal/dl"
)

// dataTypes has the aclDataType of each element type.
var dataTypes = [...]int{
	0: -1, rt.Float32: 0, rt.Float16: 1, rt.Int8: 2, rt.Int32: 3, rt.Uint8: 4, rt.Int16: 6, rt.Uint16: 7, rt.Uint32: 8,
	rt.Int64: 9, rt.Uint64: 10, rt.Float64: 11, rt.Bool: 12, rt.Complex64: 16, rt.Complex128: 17, rt.BFloat16: 27,
}

// formatOf returns the aclFormat for a rank. Operators on images want their own, and others take those too.
func formatOf(rank int) uintptr {
	const nchw, nd, ncdhw, ncl = 0, 2, 30, 47
	if rank >= 3 && rank <= 5 {
		return [...]uintptr{ncl, nchw, ncdhw}[rank-3]
	}
	return nd
}

type descriptor struct {
	kind   *descriptorKind
	handle uintptr
}

// descriptors are those of one or more calls. The methods that add one panic on an error.
type descriptors []descriptor

func (d descriptors) destroy() {
	for _, each := range d {
		each.kind.destroy.Call(each.handle)
	}
}

//go:uintptrescapes
func (d *descriptors) create(kind *descriptorKind, args ...uintptr) uintptr {
	handle := kind.create.Call(args...)
	if handle == 0 {
		panic(rt.ErrDevice.Errorf("%s failed: %s", kind.create.Name, dl.Text(acl.errorText.Call())))
	}
	*d = append(*d, descriptor{kind, handle})
	return handle
}

// tensor gives the distance from an aligned address as the offset, since a view may start anywhere.
func (d *descriptors) tensor(t *rt.Tensor) uintptr {
	const alignment = 32
	address, size := uintptr(t.Pointer()), uintptr(t.DType().Size())
	offset := address % alignment / size
	if address%size != 0 {
		panic(rt.ErrValue.Errorf("is not aligned to the size of its elements"))
	}
	if slices.ContainsFunc(t.Strides(), func(stride int) bool { return stride < 0 }) {
		panic(rt.ErrValue.Errorf("has a negative stride, which ascend cannot take"))
	}

	layout := slices.Concat(t.Shape(), t.Strides(), []int{int(offset)}) // then the storage's one size
	rank, extent := t.Rank(), &layout[2*t.Rank()]
	if t.Len() > 0 {
		*extent++
		for axis, stride := range t.Strides() {
			*extent += stride * (layout[axis] - 1)
		}
	}
	return d.create(&acl.tensor, uintptr(unsafe.Pointer(&layout[0])), uintptr(rank), uintptr(dataTypes[t.DType()]),
		uintptr(unsafe.Pointer(&layout[rank])), offset, formatOf(rank), uintptr(unsafe.Pointer(extent)), 1, address&^(alignment-1))
}

func (d *descriptors) tensors(list []*rt.Tensor) uintptr {
	before, handles := len(*d), make([]uintptr, len(list))
	for i, t := range list {
		handles[i] = d.tensor(t)
	}
	handle := array(d, &acl.tensors, handles)
	*d = slices.Delete(*d, before, before+len(list)) // the list destroys them
	return handle
}

func (d *descriptors) scalar(dtype rt.DType, element []byte) uintptr {
	return d.create(&acl.scalar, uintptr(unsafe.Pointer(&element[0])), uintptr(dataTypes[dtype]))
}

func array[T any](d *descriptors, kind *descriptorKind, items []T) uintptr {
	n := len(items)
	if n == 0 {
		items = make([]T, 1) // so that it has an address
	}
	return d.create(kind, uintptr(unsafe.Pointer(&items[0])), uintptr(n))
}

// spentDescriptors are those of queued work. The vendor does not say that they may go before it is done.
type spentDescriptors struct {
	mu       sync.Mutex
	byStream map[uintptr]descriptors
}

func (spent *spentDescriptors) add(s *rt.Stream, d descriptors) error {
	const batch = 1024 // for each event
	spent.mu.Lock()
	if spent.byStream == nil {
		spent.byStream = map[uintptr]descriptors{}
	}
	d = append(spent.byStream[s.Handle()], d...)
	spent.byStream[s.Handle()] = d
	spent.mu.Unlock()
	if len(d) < batch {
		return nil
	}
	return s.After(spent.take(s.Handle()).destroy)
}

func (spent *spentDescriptors) take(stream uintptr) descriptors {
	spent.mu.Lock()
	defer spent.mu.Unlock()
	defer delete(spent.byStream, stream)
	return spent.byStream[stream]
}

func (spent *spentDescriptors) takeAll() (all descriptors) {
	spent.mu.Lock()
	defer spent.mu.Unlock()
	for _, d := range spent.byStream {
		all = append(all, d...)
	}
	clear(spent.byStream)
	return all
}
