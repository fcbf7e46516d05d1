package runtime

// The steps of a call on a device with streams.

// Stream returns the stream on which the kernel queues its work, or nil on the cpu.
func (c *Call) Stream() *Stream { return c.stream }

// chooseStream prefers the stream of another library's array, since that library will not wait for ours.
func (c *Call) chooseStream() (err error) {
	for _, v := range c.args {
		for t := range v.Tensors {
			if t.storage.visiting && t.storage.remote() {
				c.stream = t.storage.lease.home
				return nil
			}
		}
	}
	c.stream, err = c.device.CurrentStream(c.ctx)
	return err
}

func (c *Call) launch(k *kernel) error {
	if c.stream == nil {
		return k.run(c)
	}
	for i, v := range c.args {
		for t := range v.Tensors {
			if err := c.stream.Use(t, c.op.Args[i].Written); err != nil {
				return err
			}
		}
	}
	return c.stream.accelerator.within(func() error { return k.run(c) })
}

// ascendKernel runs an op's generated aclnn call, which cannot make outputs itself.
var ascendKernel *kernel

func init() { ascendKernel = &kernel{run: runOnAscend, strided: true} } // in a declaration, it would be a cycle

func runOnAscend(c *Call) (err error) {
	defer func() {
		for i, plan := range c.op.plan.returns {
			if err != nil && !plan.filled {
				c.results[i].Release()
			}
		}
	}()
	for i, plan := range c.op.plan.returns {
		if plan.inPlace >= 0 || !c.results[i].IsNone() {
			continue
		}
		table := c.op.kernels.Load()
		if table == nil || table.infer == nil {
			return ErrNoKernel.Errorf("its aclnn call needs the shape of %s: give it a shape rule, or register %sInfer", c.op.Returns[i].Name, c.op.Class)
		}
		if err := table.infer(c); err != nil {
			return err
		}
	}
	return c.op.Ascend(c)
}
