package runtime

import (
	"context"
	"slices"
)

// A Handle stands for the work that a comm op has started. Until that is done, the
// op's results are not to be read, nor its args written. Any goroutine may use it.
type Handle struct {
	done chan struct{}
	err  error
}

// Done returns a channel that is closed once the work has ended.
func (h *Handle) Done() <-chan struct{} { return h.done }

// Wait returns the outcome of the work, or else ctx's error if that ends first.
// The work goes on either way.
func (h *Handle) Wait(ctx context.Context) error {
	select {
	case <-h.done:
		return h.err
	default:
	}
	if resume := Yield(ctx); resume != nil {
		defer resume()
	}
	select {
	case <-h.done:
		return h.err
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Later is how the kernel of a comm op returns before its work is done. The
// function runs on a goroutine of its own, and its end completes the op's
// [Handle]. It may use the kernel's tensors, but not the call.
func (c *Call) Later(finish func() error) {
	if !c.op.Comm || c.later != nil {
		panic(ErrKernel.Errorf("only the kernel of a comm op can finish later, and only once"))
	}
	c.later = finish
}

// runComm gives the kernel tensors of its own, so that the caller may release theirs at once.
func (c *Call) runComm(k *kernel) (err error) {
	var kept []*Tensor
	keep := func(t *Tensor) (*Tensor, error) {
		own, err := t.Detach()
		kept = append(kept, own)
		return own, err
	}
	targets := Must(ValueOf(c.targets).mapLeaves(true, keep))
	for i, v := range c.args {
		c.args[i] = Must(v.mapLeaves(true, keep))
	}

	op, args, handle, started := c.op, slices.Clone(c.args), &Handle{done: make(chan struct{})}, false
	finish := func(later func() error) {
		defer close(handle.done)
		defer ValueOf(kept).Release()
		err := runLater(later)
		if err == nil && started {
			err = writeBack(op.plan.written, As[[]Value](targets), args)
		}
		if err != nil {
			handle.err = op.wrap(err)
		}
	}
	defer func() { // also after a failure, since the transport may be using the memory
		if later := c.later; later != nil {
			c.later = nil
			go finish(later)
		} else {
			finish(nil)
		}
	}()

	if err := c.launch(k); err != nil {
		return err
	}
	if err := c.collectResults(); err != nil {
		return err
	}
	for i, plan := range op.plan.returns {
		if plan.inPlace < 0 {
			kept = c.results[i].appendTensors(kept)
			c.results[i] = Must(c.results[i].MapTensors((*Tensor).Detach))
		}
	}
	if c.recording {
		c.record()
	}
	c.results, started = append(c.results, ValueOf(handle)), true
	return nil
}

func runLater(later func() error) (err error) {
	defer Recover(&err)
	if later == nil {
		return nil
	}
	return later()
}
