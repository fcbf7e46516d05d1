package runtime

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
