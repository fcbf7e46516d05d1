package runtime

import (
	"math"
	"sync"
	"unsafe"
)

// A run is evenly spaced elements in memory.
type run struct {
	start unsafe.Pointer
	step  int // in bytes
}

func at[T any](r run, i int) *T { return (*T)(unsafe.Add(r.start, i*r.step)) }

func (r run) from(i int) run { return run{unsafe.Add(r.start, i*r.step), r.step} }

// asSlice returns nil unless the elements lie side by side.
func asSlice[T any](r run, n int) []T {
	if r.step != int(unsafe.Sizeof(*new(T))) {
		return nil
	}
	return unsafe.Slice((*T)(r.start), n)
}

// A convertFunc converts n elements of src into dst.
type convertFunc func(dst, src run, n int)

// converter returns the conversion between two element types.
func converter(dst, src DType) convertFunc {
	if dst == src {
		return movers[dst.Size()]
	}
	switch src {
	case Bool, Uint8:
		return converterFrom[uint8](dst)
	case Uint16:
		return converterFrom[uint16](dst)
	case Uint32:
		return converterFrom[uint32](dst)
	case Uint64:
		return converterFrom[uint64](dst)
	case Int8:
		return converterFrom[int8](dst)
	case Int16:
		return converterFrom[int16](dst)
	case Int32:
		return converterFrom[int32](dst)
	case Int64:
		return converterFrom[int64](dst)
	case Float32:
		return converterFrom[float32](dst)
	case Float64:
		return converterFrom[float64](dst)
	case Float16:
		return viaFloat32(dst, F16.Float32)
	case BFloat16:
		return viaFloat32(dst, BF16.Float32)
	case Complex64:
		return converterFromComplex[complex64, float32](dst)
	default:
		return converterFromComplex[complex128, float64](dst)
	}
}

// movers copy elements unchanged, by their size.
var movers = [...]convertFunc{1: move[uint8], 2: move[uint16], 4: move[uint32], 8: move[uint64], 16: move[complex128]}

func move[T any](dst, src run, n int) {
	to := asSlice[T](dst, n)
	if from := asSlice[T](src, n); to != nil && from != nil {
		copy(to, from)
		return
	}
	if to != nil && src.step == 0 { // copy has vector instructions, and a loop has none
		to[0] = *at[T](src, 0)
		for done := 1; done < n; {
			done += copy(to[done:], to[:min(done, 2048)])
		}
		return
	}
	for i := range n {
		*at[T](dst, i) = *at[T](src, i)
	}
}

func converterFrom[S Integer | Float](dst DType) convertFunc {
	switch dst {
	case Bool:
		return mapping(func(x S) bool { return x != 0 })
	case Uint8:
		return convertReal[uint8, S]
	case Uint16:
		return convertReal[uint16, S]
	case Uint32:
		return convertReal[uint32, S]
	case Uint64:
		return convertReal[uint64, S]
	case Int8:
		return convertReal[int8, S]
	case Int16:
		return convertReal[int16, S]
	case Int32:
		return convertReal[int32, S]
	case Int64:
		return convertReal[int64, S]
	case Float32:
		return convertReal[float32, S]
	case Float64:
		return convertReal[float64, S]
	case Float16:
		return toFloat16[S]
	case BFloat16:
		return mapping(func(x S) BF16 { return NewBF16(float32(x)) })
	case Complex64:
		return mapping(func(x S) complex64 { return complex(float32(x), 0) })
	default:
		return mapping(func(x S) complex128 { return complex(float64(x), 0) })
	}
}

func converterFromComplex[S complex64 | complex128, Part Float](dst DType) convertFunc {
	switch dst {
	case Bool:
		return mapping(func(x S) bool { return x != 0 })
	case Complex64:
		return mapping(func(x S) complex64 { return complex64(x) })
	case Complex128:
		return mapping(func(x S) complex128 { return complex128(x) })
	default:
		return converterFrom[Part](dst) // the real part comes first in memory
	}
}

func convertReal[D, S Integer | Float](dst, src run, n int) {
	if to, from := asSlice[D](dst, n), asSlice[S](src, n); to != nil && from != nil {
		for i, x := range from[:len(to)] {
			to[i] = D(x)
		}
		return
	}
	for i := range n {
		*at[D](dst, i) = D(*at[S](src, i))
	}
}

// toFloat16 rounds a normal number by itself, in a quarter of the time of a call.
func toFloat16[S Integer | Float](dst, src run, n int) {
	const leastNormal, firstInfinite = 0x38800000, 0x477ff000 // as the bits of a float32
	for i := range n {
		x := float32(*at[S](src, i))
		bits := math.Float32bits(x)
		if size := bits &^ (1 << 31); size >= leastNormal && size < firstInfinite {
			*at[uint16](dst, i) = uint16(bits>>31<<15 | (size-0x38000000+0xfff+size>>13&1)>>13)
		} else {
			*at[F16](dst, i) = NewF16(x)
		}
	}
}

func mapping[D, S any](f func(S) D) convertFunc {
	return func(dst, src run, n int) {
		for i := range n {
			*at[D](dst, i) = f(*at[S](src, i))
		}
	}
}

var blocks = sync.Pool{New: func() any { return new([256]float32) }}

// viaFloat32 converts from a half-precision type, a block at a time.
func viaFloat32[S F16 | BF16](dst DType, toFloat32 func(S) float32) convertFunc {
	widen, finish := mapping(toFloat32), converterFrom[float32](dst)
	return func(dst, src run, n int) {
		block := blocks.Get().(*[256]float32)
		defer blocks.Put(block)
		staged := run{unsafe.Pointer(block), 4}
		for done := 0; done < n; done += len(block) {
			count := min(len(block), n-done)
			widen(staged, src.from(done), count)
			finish(dst.from(done), staged, count)
		}
	}
}
