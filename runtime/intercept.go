package runtime

// What tools need to look at an op's kernels.

// An Interceptor stands around a kernel. It gets the call as the kernel would, with
// its outputs allocated, and may replace those through [Call.Return].
type Interceptor func(c *Call, kernel func(*Call) error) error

// Intercept puts a function around each of the op's kernels, until it is removed.
func (op *Op) Intercept(around Interceptor) (remove func()) {
	return override(op, func(t *kernelTable) *[]*Interceptor { return &t.interceptors }, &around)
}

func intercepted(k *kernel, interceptors []*Interceptor) *kernel {
	for _, around := range interceptors {
		inner := k.run
		k = &kernel{run: func(c *Call) error { return (*around)(c, inner) }, strided: k.strided}
	}
	return k
}

// CanRun returns the error that a call would get for want of a kernel, or nil.
// The element type is that of the op's key, or zero if it has none.
func (op *Op) CanRun(device Device, dtype DType) error {
	_, err := op.findKernel(device, dtype)
	return err
}

// HasGradient reports whether the op has formulas or a gradient function, or is a view and needs neither.
func (op *Op) HasGradient() bool {
	return !op.NonDifferentiable && (op.View || op.gradientFunc() != nil)
}

// Kinds returns the first device of each kind, whether or not the machine has one.
func Kinds() []Device {
	all := make([]Device, len(kindNames()))
	for i := range all {
		all[i] = Device(i)
	}
	return all
}
