package runtime

import (
	goruntime "runtime"
	"slices"
	"unsafe"
)

var adders = map[[2]DType]convertFunc{
	{Float32, Float32}:       addReal[float32, float32],
	{Float64, Float32}:       addReal[float64, float32],
	{Float64, Float64}:       addReal[float64, float64],
	{Complex64, Complex64}:   addComplex[complex64, complex64],
	{Complex128, Complex64}:  addComplex[complex128, complex64],
	{Complex128, Complex128}: addComplex[complex128, complex128],
}

// addInto adds src to dst, which has its shape and may repeat elements.
func addInto(dst, src *Tensor) (err error) {
	if src.dtype < Float32 || dst.storage.remote() && src.dtype != dst.dtype {
		if src, err = src.convert(addendType(dst)); err != nil {
			return err
		}
		defer src.Release()
	}
	if dst.storage.remote() {
		return addRemote(dst, src)
	}
	if !addBands(dst, src) {
		combine(dst, src, adders[[2]DType{dst.dtype, src.dtype}])
	}
	goruntime.KeepAlive(src)
	return nil
}

// addBands is the gradient of a bias: a tall matrix of float32 summed into one row of float64. It takes
// four rows a turn, to load and store the sums a quarter as often. It reports false for any other operands.
func addBands(dst, src *Tensor) bool {
	const band = 4
	if src.Rank() != 2 || src.dims[1] < 2 || src.length < longWork || !src.contiguous ||
		src.dtype != Float32 || dst.dtype != Float64 || !slices.Equal(dst.Strides(), []int{0, 1}) {
		return false
	}
	height, width := src.dims[0]/band, src.dims[1]
	everyFourth := func(t *Tensor) *Tensor {
		return &Tensor{dtype: t.dtype, data: t.data, length: height * width, dims: []int{height, width, band * t.Strides()[0], 1}}
	}
	combine(everyFourth(dst), everyFourth(src), func(to, from run, n int) {
		sums, rows := unsafe.Slice(at[float64](to, 0), n), unsafe.Slice(at[float32](from, 0), 3*width+n)
		a, b, c, d := rows[:n], rows[width:][:n], rows[2*width:][:n], rows[3*width:][:n]
		for i := range sums {
			sums[i] += (float64(a[i]) + float64(b[i])) + (float64(c[i]) + float64(d[i]))
		}
	})
	combine(dst.part(0, band*height, dst.dims[0]), src.part(0, band*height, src.dims[0]), addReal[float64, float32])
	return true
}

func addendType(dst *Tensor) DType {
	if dst.storage.remote() {
		return dst.dtype
	}
	return Float32
}

// addRemote never has two of a device's threads add to one element, so its sums are the same in every run.
func addRemote(dst, src *Tensor) (err error) {
	defer Recover(&err)
	s, distinct := dst.stream(), dst.distinctShape()
	switch {
	case dst.length == 0:
		return nil
	case !dst.mayRepeatElements():
		return s.run(s.accelerator.Add, dst, src)
	case !slices.Equal(distinct, dst.Shape()):
		once, sums := Must(dst.view(distinct, dst.Strides(), 0)), Must(s.Empty(dst.dtype, distinct...))
		defer once.Release()
		defer sums.Release()
		if err := s.run(s.accelerator.Sum, sums, src); err != nil {
			return err
		}
		return addRemote(once, sums)
	}

	shortest := -1 // windows overlap, so add one slice at a time
	for axis, n := range distinct {
		if n > 1 && (shortest < 0 || n < distinct[shortest]) {
			shortest = axis
		}
	}
	distinct[shortest] = 1
	for i := 0; i < dst.dims[shortest] && err == nil; i++ {
		slice := func(t *Tensor) *Tensor { return Must(t.view(distinct, t.Strides(), i*t.Strides()[shortest])) }
		to, from := slice(dst), slice(src)
		err = addRemote(to, from)
		to.Release()
		from.Release()
	}
	return err
}

// addReal takes four elements a turn, which the compiler does not do by itself.
func addReal[D, S Float](dst, src run, n int) {
	i := 0
	switch to, from := asSlice[D](dst, n), asSlice[S](src, n); {
	case from != nil && to != nil:
		for ; i+4 <= n; i += 4 {
			d, s := (*[4]D)(to[i:]), (*[4]S)(from[i:])
			d[0], d[1], d[2], d[3] = d[0]+D(s[0]), d[1]+D(s[1]), d[2]+D(s[2]), d[3]+D(s[3])
		}
	case from != nil && dst.step == 0:
		var a, b, c, d D
		for ; i+4 <= n; i += 4 {
			s := (*[4]S)(from[i:])
			a, b, c, d = a+D(s[0]), b+D(s[1]), c+D(s[2]), d+D(s[3])
		}
		*at[D](dst, 0) += a + b + c + d
	}
	for ; i < n; i++ {
		*at[D](dst, i) += D(*at[S](src, i))
	}
}

func addComplex[D, S complex64 | complex128](dst, src run, n int) {
	for i := range n {
		*at[D](dst, i) += D(*at[S](src, i))
	}
}
