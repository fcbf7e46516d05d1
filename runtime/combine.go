package runtime

import (
	"iter"
	goruntime "runtime"
	"slices"
	"sync"
	"unsafe"
)

const (
	elementsPerThread = 128 << 10 // fewer are done before another thread has woken
	stripWidth        = 32
)

// combine has convert take each row of two tensors in host memory. An element of dst that
// several of src go to gets them in one order, however many threads there are.
func combine(dst, src *Tensor, convert convertFunc) {
	if dst.length < 2*elementsPerThread {
		combineRows(dst, src, convert)
		return
	}
	parts, axis := min(goruntime.GOMAXPROCS(0), dst.length/elementsPerThread), -1
	if distinct := (Tensor{dims: append(dst.distinctShape(), dst.Strides()...), length: dst.length}); !distinct.mayRepeatElements() {
		axis = slices.IndexFunc(distinct.Shape(), func(size int) bool { return size >= parts })
	}
	if axis < 0 || parts == 1 {
		combineStrips(dst, src, convert)
		return
	}
	var others sync.WaitGroup
	for i := range parts {
		from, to := dst.dims[axis]*i/parts, dst.dims[axis]*(i+1)/parts
		work := func() { combineStrips(dst.part(axis, from, to), src.part(axis, from, to), convert) }
		if i < parts-1 {
			others.Go(work)
		} else {
			work()
		}
	}
	others.Wait()
}

// combineStrips takes a transpose a few columns at a time, so that the cache lines of one row still serve the next.
func combineStrips(dst, src *Tensor, convert convertFunc) {
	last := dst.Rank() - 1
	if last < 1 || src.Strides()[last] < stripWidth || src.Strides()[last-1] != 1 || dst.Strides()[last] != 1 {
		combineRows(dst, src, convert)
		return
	}
	for from := 0; from < dst.dims[last]; from += stripWidth {
		to := min(from+stripWidth, dst.dims[last])
		combineRows(dst.part(last, from, to), src.part(last, from, to), convert)
	}
}

func combineRows(dst, src *Tensor, convert convertFunc) {
	dstSize, srcSize := dst.dtype.Size(), src.dtype.Size()
	for r := range rows(dst, src) {
		convert(
			run{unsafe.Add(dst.data, r.dstOffset*dstSize), r.dstStride * dstSize},
			run{unsafe.Add(src.data, r.srcOffset*srcSize), r.srcStride * srcSize},
			r.length)
	}
}

// part returns only the layout of a range along one axis. It owns nothing.
func (t *Tensor) part(axis, from, to int) *Tensor {
	p := &Tensor{dtype: t.dtype, dims: slices.Clone(t.dims), length: t.length / t.dims[axis] * (to - from)}
	if p.dims[axis] = to - from; to > from {
		p.data = unsafe.Add(t.data, from*t.Strides()[axis]*t.dtype.Size())
	}
	return p
}

// A row is a stretch of evenly spaced elements in two tensors.
type row struct {
	length               int
	dstOffset, dstStride int
	srcOffset, srcStride int
}

// rows walks two tensors of one shape in row-major order. It merges trailing
// axes wherever both layouts allow, so contiguous tensors are one row.
func rows(dst, src *Tensor) iter.Seq[row] {
	return func(yield func(row) bool) {
		if dst.length == 0 {
			return
		}
		dims, dstStrides, srcStrides := dst.Shape(), dst.Strides(), src.Strides()
		r, outer := row{length: 1}, len(dims)
		for ; outer > 0; outer-- {
			n, dstStride, srcStride := dims[outer-1], dstStrides[outer-1], srcStrides[outer-1]
			if r.length == 1 {
				r.dstStride, r.srcStride = dstStride, srcStride
			} else if n > 1 && (dstStride != r.length*r.dstStride || srcStride != r.length*r.srcStride) {
				break
			}
			r.length *= n
		}

		var buffer [8]int
		index := append(buffer[:0], make([]int, outer)...)
		for yield(r) {
			axis := outer - 1
			for ; axis >= 0 && index[axis] == dims[axis]-1; axis-- {
				r.dstOffset -= index[axis] * dstStrides[axis]
				r.srcOffset -= index[axis] * srcStrides[axis]
				index[axis] = 0
			}
			if axis < 0 {
				return
			}
			index[axis]++
			r.dstOffset += dstStrides[axis]
			r.srcOffset += srcStrides[axis]
		}
	}
}
