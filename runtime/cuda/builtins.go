package cuda

import (
	_ "embed" // for the PTX
	"encoding/binary"
	"errors"
	"slices"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

//go:embed kernels/builtins.ptx
var ptx string

func (g *gpu) kernel(s *rt.Stream, name string) (_ uintptr, err error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.kernels == nil {
		if g.kernels, err = loadKernels(); errors.Is(err, rt.ErrOutOfMemory) && s.Device().EmptyCache() == nil {
			g.kernels, err = loadKernels()
		}
	}
	return g.kernels[name], err
}

// loadKernels needs the device to be current.
func loadKernels() (map[string]uintptr, error) {
	var module uintptr
	if err := call(cu.loadModule, uintptr(unsafe.Pointer(&module)), uintptr(unsafe.Pointer(unsafe.StringData(ptx+"\x00")))); err != nil {
		return nil, err
	}
	kernels := map[string]uintptr{}
	for _, name := range []string{"move", "cast", "fill", "add", "sum"} {
		var kernel uintptr
		symbol := []byte("opgen_" + name + "\x00")
		if err := call(cu.function, uintptr(unsafe.Pointer(&kernel)), module, uintptr(unsafe.Pointer(&symbol[0]))); err != nil {
			return nil, err
		}
		kernels[name] = kernel
	}
	return kernels, nil
}

const (
	blockThreads = 256
	maxBlocks    = 1 << 16
	maxAxes      = 24
)

// A walk is the Walk of kernels/builtins.cu.
type walk struct {
	count, rank int
	axes        [maxAxes]axis
}

type axis struct{ size, dstStep, srcStep int }

// add puts an axis outside the others, and merges it with the last where the steps allow.
func (w *walk) add(a axis) {
	w.count *= a.size
	switch last := &w.axes[max(w.rank-1, 0)]; {
	case a.size == 1:
	case w.rank > 0 && a.dstStep == last.size*last.dstStep && a.srcStep == last.size*last.srcStep:
		last.size *= a.size
	case w.rank == maxAxes:
		panic(rt.ErrValue.Errorf("a tensor on the gpu can have at most %d axes that are strided", maxAxes))
	default:
		w.axes[w.rank] = a
		w.rank++
	}
}

// walkParts is the walk through the parts of each element, which are two floats of a complex one.
func walkParts(dtype rt.DType) (w walk, partSize int) {
	w.count, partSize = 1, dtype.Size()
	if dtype == rt.Complex64 || dtype == rt.Complex128 {
		partSize /= 2
		w.add(axis{2, partSize, partSize})
	}
	return w, partSize
}

func axisOf(dst, src *rt.Tensor, i int) axis {
	return axis{src.Shape()[i], dst.Strides()[i] * dst.DType().Size(), src.Strides()[i] * src.DType().Size()}
}

func (w walk) through(dst, src *rt.Tensor) walk {
	for i := range slices.Backward(src.Shape()) {
		w.add(axisOf(dst, src, i))
	}
	return w
}

func addressOf(t *rt.Tensor) int { return int(uintptr(t.Pointer())) }

// launch runs a kernel whose params are some 64-bit words, and then some walks.
func (g *gpu) launch(s *rt.Stream, name string, threads int, words []int, walks ...walk) error {
	kernel, err := g.kernel(s, name)
	if err != nil {
		return err
	}
	params := make([]unsafe.Pointer, 0, 8)
	for i := range words {
		params = append(params, unsafe.Pointer(&words[i]))
	}
	for i := range walks {
		params = append(params, unsafe.Pointer(&walks[i]))
	}
	blocks := min((threads+blockThreads-1)/blockThreads, maxBlocks)
	return call(cu.launch, kernel, uintptr(blocks), 1, 1, blockThreads, 1, 1, 0, s.Handle(), uintptr(unsafe.Pointer(&params[0])), 0)
}

func (g *gpu) Copy(s *rt.Stream, dst, src *rt.Tensor) (err error) {
	defer rt.Recover(&err)
	switch {
	case dst.DType() != src.DType():
		w := walk{count: 1}.through(dst, src)
		return g.launch(s, "cast", w.count, []int{addressOf(dst), addressOf(src), int(dst.DType()), int(src.DType())}, w)
	case dst.IsContiguous() && src.IsContiguous():
		return call(cu.copy, uintptr(dst.Pointer()), uintptr(src.Pointer()), uintptr(dst.Len()*dst.DType().Size()), s.Handle())
	}
	return g.launchByPart(s, "move", dst, src)
}

func (g *gpu) Add(s *rt.Stream, dst, src *rt.Tensor) (err error) {
	defer rt.Recover(&err)
	return g.launchByPart(s, "add", dst, src)
}

func (g *gpu) launchByPart(s *rt.Stream, name string, dst, src *rt.Tensor) error {
	w, size := walkParts(dst.DType())
	w = w.through(dst, src)
	return g.launch(s, name, w.count, []int{addressOf(dst), addressOf(src), size}, w)
}

func (g *gpu) Fill(s *rt.Stream, dst *rt.Tensor, element []byte) error {
	var bits [16]byte
	size := min(copy(bits[:], element), 8)
	even, odd := int(binary.LittleEndian.Uint64(bits[:])), int(binary.LittleEndian.Uint64(bits[8:]))
	if len(element) == size {
		odd = even
	}
	count := dst.Len() * len(element) / size
	return g.launch(s, "fill", count, []int{addressOf(dst), size, count, even, odd})
}

func (g *gpu) Sum(s *rt.Stream, dst, src *rt.Tensor) (err error) {
	defer rt.Recover(&err)
	kept, size := walkParts(dst.DType())
	terms := walk{count: 1}
	for i, n := range slices.Backward(dst.Shape()) {
		if a := axisOf(dst, src, i); n == 1 {
			terms.add(axis{a.size, 0, a.srcStep})
		} else {
			kept.add(a)
		}
	}

	// Too few sums would leave most threads idle, so each is split, and its parts are summed in turn.
	const busyThreads, leastTerms = 1 << 16, 32
	from, fromSize := addressOf(src), size
	for parts := min(busyThreads/kept.count, terms.count/leastTerms); parts > 1; parts /= leastTerms {
		partial, err := s.Empty(rt.Float64, parts, kept.count)
		if err != nil {
			return err
		}
		defer partial.Release()
		if err := g.launch(s, "sum", partial.Len(), []int{addressOf(partial), from, 8, fromSize, parts}, kept, terms); err != nil {
			return err
		}
		from, fromSize, kept, terms = addressOf(partial), 8, walk{count: 1}, walk{count: 1}
		kept.add(axis{partial.Dim(1), 0, 8})
		terms.add(axis{parts, 0, 8 * kept.count})
	}
	return g.launch(s, "sum", kept.count, []int{addressOf(dst), from, size, fromSize, 1}, kept, terms)
}
