package native

// #include "native.h"
import "C"

import (
	"cmp"
	"context"
	"runtime"
	"runtime/cgo"
	"slices"
	"sync"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
)

// A frame is the Go side of one call of a C kernel or gradient function.
type frame struct {
	handle cgo.Handle
	arena  Arena
	pinner runtime.Pinner

	ctx       context.Context
	stream    *rt.Stream // nil if the device has none
	step      step       // nil once the kernel has returned
	call      *C.OpgenCall
	later     []func()
	tensors   []crossing
	temps     []*rt.Tensor // released when the call ends
	operands  []rt.Value
	results   []rt.Value // each with its own owner of its tensors
	hostError error      // why a service failed
	err       error
}

// A step is an [rt.Call] or an [rt.Backward].
type step interface {
	Attr(name string) (rt.Value, bool)
	Context() context.Context
}

// A crossing is a tensor that the kernel has seen.
type crossing struct {
	raw    *C.OpgenTensor
	tensor *rt.Tensor
}

// Frames hold a handle and C memory, so they are kept for good. There are only
// as many as there have been calls at one time.
var frames struct {
	sync.Mutex
	idle []*frame
}

var goHost = C.opgen_go_host()

func newFrame(s step, stream *rt.Stream) (f *frame) {
	frames.Lock()
	if n := len(frames.idle); n > 0 {
		f, frames.idle = frames.idle[n-1], frames.idle[:n-1]
	}
	frames.Unlock()
	if f == nil {
		f = new(frame)
		f.handle = cgo.NewHandle(f)
	}
	f.step, f.ctx, f.stream = s, s.Context(), stream
	return f
}

func (f *frame) end() {
	f.pinner.Unpin()
	f.arena.Reset()
	for _, t := range f.temps {
		t.Release()
	}
	f.tensors, f.temps, f.operands, f.results = emptied(f.tensors), emptied(f.temps), emptied(f.operands), emptied(f.results)
	f.ctx, f.step, f.later, f.hostError, f.err = nil, nil, nil, nil, nil
	frames.Lock()
	frames.idle = append(frames.idle, f)
	frames.Unlock()
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// finish runs what the kernel has left for later, and ends the frame.
func (f *frame) finish() error {
	defer f.end()
	for i := 0; i < len(f.later); i++ {
		f.later[i]()
	}
	return f.err
}

func runKernel(kernel *C.OpgenKernel, call *rt.Call) (err error) {
	f, op := newFrame(call, call.Stream()), call.Op()
	defer func() {
		switch f.step = nil; {
		case f.later == nil:
			f.end()
		case op.Comm:
			call.Later(f.finish)
		default:
			err = cmp.Or(f.finish(), rt.ErrKernel.Errorf("only the kernel of a comm op can finish later"))
		}
	}()
	for i := range op.Args {
		f.operands = append(f.operands, call.Arg(i))
	}
	for i := range op.Returns {
		if op.Fills(i) {
			f.operands = append(f.operands, rt.ValueOf(call.Out(i)))
		}
	}
	if err := f.run(kernel, op, f.operands); err != nil {
		return err
	}
	results := f.results
	if op.View && len(results) == 1 {
		return call.ReturnAll(results[0])
	}
	for i := 0; i < len(op.Returns) && len(results) > 0; i++ {
		if !op.Fills(i) && op.Returns[i].InPlace == "" {
			call.Return(i, results[0])
			results = results[1:]
		}
	}
	return nil
}

// run calls a function whose operands start with op's args.
func (f *frame) run(kernel *C.OpgenKernel, op *rt.Op, operands []rt.Value) error {
	values := Alloc[Value](&f.arena, len(operands))
	for i, v := range operands {
		values[i] = f.arena.Encode(v, f.lend)
		if i < len(op.Args) && op.Args[i].Values != nil {
			values[i].Member = int32(slices.Index(op.Args[i].Values, rt.As[string](v)))
		}
	}
	raw := &Alloc[C.OpgenCall](&f.arena, 1)[0]
	raw.host, raw.host_data = goHost, C.uintptr_t(f.handle)
	raw.values, raw.count = (*C.OpgenValue)(unsafe.Pointer(unsafe.SliceData(values))), C.size_t(len(values))
	if f.call = raw; f.stream != nil {
		*(*uintptr)(unsafe.Pointer(&raw.stream)) = f.stream.Handle()
	}
	C.opgen_run_kernel(kernel, raw)
	return f.err
}

// lend shows a tensor to the kernel.
func (f *frame) lend(t *rt.Tensor) Value {
	v := show(t, &f.arena, &f.pinner)
	f.tensors = append(f.tensors, crossing{(*C.OpgenTensor)(v.Pointer()), t})
	return v
}

// find returns a tensor that the kernel was lent or got from an op, or nil. The frame may be nil.
func (f *frame) find(v *Value) *rt.Tensor {
	if f != nil {
		for _, c := range slices.Backward(f.tensors) {
			if unsafe.Pointer(c.raw) == v.Pointer() {
				return c.tensor
			}
		}
	}
	return repliedTensor(v.Pointer())
}

// reclaim returns a new owner of a tensor that the kernel returns.
func (f *frame) reclaim(v *Value) *rt.Tensor {
	own := f.find(v).Detach
	if _, isGradient := f.step.(*rt.Backward); isGradient {
		own = f.find(v).Alias // one that is made of ops has a history
	}
	t, _ := own() // if it fails, the runtime reports the nil
	return t
}

// contiguous returns t as a function in C can rely on it.
func (f *frame) contiguous(t *rt.Tensor) (_ *rt.Tensor, err error) {
	if !t.IsContiguous() || uintptr(t.Pointer())%uintptr(t.DType().Size()) != 0 {
		if t, err = t.Clone(); err != nil {
			return nil, err
		}
		f.temps = append(f.temps, t)
	}
	return t, f.use(t, false)
}

// use lets the kernel queue work on a tensor that is not among its args. The frame may be nil.
func (f *frame) use(t *rt.Tensor, write bool) error {
	if f == nil || f.stream == nil || t.Device() != f.stream.Device() {
		return nil
	}
	return f.stream.Use(t, write)
}
