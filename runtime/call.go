package runtime

import (
	"context"
	"slices"
	"sync"

	"github.com/goopgen/go-opgen/runtime/shape"
)

// A Call is one running op, as its kernel sees it. The call, its args and its
// outputs are only lent to the kernel: to keep a tensor, take a [Tensor.Alias].
type Call struct {
	ctx       context.Context
	op        *Op
	primitive *Primitive // nil if the op is called directly
	device    Device
	stream    *Stream // nil if the device has none
	dtype     DType

	// What bind found. Most calls need no promotion, copy or broadcast, and skip them.
	recording bool    // some tensor requires grad, and once that is checked, the call will be a node
	first     *Tensor // it decides the device
	common    DType   // the element type of all tensors, or mixed
	dense     bool    // all tensors are contiguous and aligned
	alike     bool    // all tensors have one shape, and after matchShapes, so have the results
	ragged    bool    // some tensor must be broadcast

	operands          // the args, as the kernel gets them
	originals []Value // as the gradient gets them; set only for recording
	targets   []Value // before any copy for the kernel; set only for writing
	writes    []write
	copied    bool // the kernel writes to a copy
	results   []Value
	temps     []*Tensor // released when the call ends
	scope     shape.Scope
	work      int    // elements in and out
	resume    func() // undoes a yield

	layouts      []Layout      // from a view's kernel
	viewGradient *gradientFunc // follows from those
	later        func() error  // from a comm op's kernel
}

var calls = sync.Pool{New: func() any { return new(Call) }}

// Context returns the caller's context, for the ops that a kernel calls. They are
// not recorded: the op's gradient stands for all of them.
func (c *Call) Context() context.Context {
	ctx := c.ctx
	if c.device != DefaultDevice(ctx) {
		ctx = WithDevice(ctx, c.device)
	}
	if c.stream != nil && !slices.Contains(Streams(ctx), c.stream) {
		ctx = WithStream(ctx, c.stream)
	}
	return NoGrad(ctx)
}

// Op returns the op that is running.
func (c *Call) Op() *Op { return c.op }

// Device returns the device that the op runs on.
func (c *Call) Device() Device { return c.device }

// DType returns the element type that picked the kernel, or zero if none did.
func (c *Call) DType() DType { return c.dtype }

// Arg returns argument i, converted to its declared type.
func (c *Call) Arg(i int) Value { return c.args[i] }

// Args returns all arguments. The caller must not change the slice.
func (c *Call) Args() []Value { return c.args }

// ArgAs returns argument i of a call as a T, as [As] does.
func ArgAs[T Native](c *Call, i int) (x T) {
	c.args[i].assignTo(&x)
	return x
}

// Tensor returns argument i, which is a tensor, or nil if it is absent.
func (c *Call) Tensor(i int) *Tensor { return c.args[i].Tensor() }

// Out returns result i, which the runtime has allocated for the kernel to fill.
func (c *Call) Out(i int) *Tensor { return c.results[i].Tensor() }

// Return sets result i, which the kernel has made itself. The op's caller
// becomes the owner of the tensors in it.
func (c *Call) Return(i int, v Value) { c.results[i] = v }

// ReturnTensor is [Call.Return] for an op whose one result is a tensor. It passes err on.
func (c *Call) ReturnTensor(t *Tensor, err error) error {
	c.Return(0, ValueOf(t))
	return err
}

// CallTensor is [Op.Call] for an op whose one result is a tensor.
func (op *Op) CallTensor(ctx context.Context, args ...Value) (*Tensor, error) {
	var results [1]Value
	err := op.Call(ctx, results[:], args...)
	return results[0].Tensor(), err
}

// CallValue is [Op.Call] that returns one value: None, the one result, or a tuple.
func (op *Op) CallValue(ctx context.Context, args ...Value) (Value, error) {
	return op.callValue(ctx, nil, args)
}

func (op *Op) callValue(ctx context.Context, p *Primitive, args []Value) (Value, error) {
	if op.ResultCount() == 1 {
		var result [1]Value
		err := op.call(ctx, p, result[:], args)
		return result[0], err
	}
	results := make([]Value, op.ResultCount())
	if err := op.call(ctx, p, results, args); err != nil {
		return Value{}, err
	}
	return gathered(results), nil
}

// Call runs the op and stores one value in results for each of its returns,
// and then the [Handle] of a comm op.
// Args are in spec order; trailing ones, and zero Values, take their defaults.
// On an error, results are left as they were.
//
// Prefer the typed functions of a generated package, which call this.
func (op *Op) Call(ctx context.Context, results []Value, args ...Value) error {
	return op.call(ctx, nil, results, args)
}

func (op *Op) call(ctx context.Context, p *Primitive, results, args []Value) (err error) {
	op.link.Do(op.makePlan)
	if ctx == nil {
		ctx = context.Background()
	}
	c := calls.Get().(*Call)
	c.ctx, c.op, c.primitive = ctx, op, p
	finished := false
	defer func() {
		if !finished {
			if err == nil {
				err = panicError(recover())
			}
			err = op.wrap(err)
			c.dropResults()
		}
		c.end()
	}()

	if len(results) != op.ResultCount() {
		return ErrValue.Errorf("has %d results, not %d", op.ResultCount(), len(results))
	}
	if err := c.run(args); err != nil {
		return err
	}
	if len(results) == 1 { // copy is a call into Go's runtime
		results[0] = c.results[0]
	} else {
		copy(results, c.results)
	}
	finished = true
	return nil
}

func (c *Call) run(args []Value) error {
	if err := c.bind(args); err != nil {
		return err
	}
	if c.op.plan.written != nil {
		if err := c.findWrites(); err != nil {
			return err
		}
	}
	c.recording = c.recording && !c.op.NonDifferentiable && GradEnabled(c.ctx)
	if err := c.resolveElements(); err != nil {
		return err
	}
	if err := c.matchShapes(); err != nil {
		return err
	}
	k, err := c.findKernel()
	if err != nil {
		return err
	}
	if c.op.View {
		return c.runView(k)
	}
	if err := c.allocateOutputs(); err != nil {
		return err
	}
	if err := c.layOutInputs(k.strided); err != nil {
		return err
	}
	if c.op.Comm {
		return c.runComm(k)
	}
	if err := c.launch(k); err != nil {
		return err
	}
	if err := c.collectResults(); err != nil {
		return err
	}
	if c.recording {
		c.record()
	}
	return nil
}

func (c *Call) findKernel() (*kernel, error) {
	if p := c.primitive; p != nil && (p.op == nil || p.state.Load().definesCall()) {
		return primitiveKernel, nil
	}
	k, err := c.op.findKernel(c.device, c.dtype)
	if table := c.op.kernels.Load(); table != nil && table.interceptors != nil && err == nil {
		k = intercepted(k, table.interceptors)
	}
	return k, err
}

// end undoes all that the call holds and recycles it.
func (c *Call) end() {
	for i, t := range c.temps {
		t.Recycle()
		c.temps[i] = nil
	}
	for i := range c.writes {
		c.writes[i].Tensor = nil
	}
	c.writes, c.copied = c.writes[:0], false
	if c.resume != nil {
		c.resume()
		c.resume = nil
	}
	c.args, c.originals, c.targets, c.results = emptied(c.args), emptied(c.originals), emptied(c.targets), emptied(c.results)
	c.ctx, c.primitive, c.first, c.stream, c.temps, c.work = nil, nil, nil, nil, c.temps[:0], 0
	calls.Put(c)
}

// emptied returns values with no items and no pointers left in its memory.
func emptied(values []Value) []Value {
	for i := range values {
		values[i].ptr = nil
	}
	return values[:0]
}

// temporary ties a new tensor's life to the call.
func (c *Call) temporary(t *Tensor, err error) (*Tensor, error) {
	if err == nil {
		c.temps = append(c.temps, t)
	}
	return t, err
}

func (op *Op) wrap(err error) error {
	if op.LeftOut {
		err = ErrNoKernel.Errorf("it is left out of this build of %s: add it to include, or take it from exclude", op.library.name)
	}
	return &opError{op.Name, err}
}
