package runtime

import (
	"slices"
	"strings"
	"sync"
)

// A KernelOption narrows or adjusts a kernel's registration: a [DType] that it
// serves, or [Strided].
type KernelOption interface{ apply(*registration) }

// Strided says that a kernel takes its inputs as they are. Without it, a
// strided or broadcast input is first copied to contiguous memory.
var Strided KernelOption = stridedOption{}

type stridedOption struct{}

func (stridedOption) apply(r *registration) { r.strided = true }
func (d DType) apply(r *registration)       { r.dtypes = append(r.dtypes, d) }

type registration struct {
	kernel
	device Device
	dtypes []DType
}

type kernel struct {
	run     func(*Call) error
	strided bool
}

// A kernelTable is immutable, so that calls read it without a lock.
type kernelTable struct {
	byType [kindLimit][dtypeLimit]*kernel // the zero DType holds the kernel for all types
	infer  func(*Call) error
	fault  error

	gradient *gradientFunc

	// The last override that fits comes before anything registered.
	overrides         []*registration
	gradientOverrides []*gradientFunc

	interceptors []*Interceptor
}

var registering sync.Mutex

// update replaces op's kernel table with a changed copy. Registration happens
// while a program starts, with no one to take an error, so a fault is kept for
// the op's callers.
func (op *Op) update(change func(*kernelTable) error) {
	if op.LeftOut {
		return
	}
	registering.Lock()
	defer registering.Unlock()
	var table kernelTable
	if old := op.kernels.Load(); old != nil {
		table = *old
	}
	if err := change(&table); err != nil && table.fault == nil {
		table.fault = err
	}
	op.kernels.Store(&table)
}

// Register makes run the op's kernel on all devices of a kind. With no [DType] among the
// options, it serves every element type that has no kernel of its own.
//
// Prefer the typed Register methods of a generated package, which call this.
// A registration that repeats another or contradicts the spec fails the op's
// calls, and shows in [Library.Err].
func (op *Op) Register(device Device, run func(*Call) error, options ...KernelOption) {
	r, err := op.newRegistration(device, run, options)
	op.update(func(table *kernelTable) error {
		for i := 0; err == nil && i < len(r.dtypes); i++ {
			slot := &table.byType[r.device][r.dtypes[i]]
			if *slot != nil {
				return ErrKernel.Errorf("two kernels are registered for %s on %v", servedType(r.dtypes[i]), device)
			}
			*slot = &r.kernel
		}
		return err
	})
}

// RegisterView is [Op.Register] for a view, whose kernel serves all devices and element types.
func (op *Op) RegisterView(run func(*Call) error) { op.Register(viewDevice, run) }

// Override is [Op.Register] for a running program. The kernel comes before all
// others, until it is removed.
func (op *Op) Override(device Device, run func(*Call) error, options ...KernelOption) (remove func(), err error) {
	r, err := op.newRegistration(device, run, options)
	if err != nil {
		return nil, ErrValue.Errorf("%s: %s", op.Name, err)
	}
	return override(op, func(t *kernelTable) *[]*registration { return &t.overrides }, r), nil
}

func override[T any](op *Op, list func(*kernelTable) *[]*T, entry *T) (remove func()) {
	op.update(func(table *kernelTable) error {
		*list(table) = append(slices.Clip(*list(table)), entry)
		return nil
	})
	return func() {
		op.update(func(table *kernelTable) error {
			*list(table) = slices.DeleteFunc(slices.Clone(*list(table)), func(other *T) bool { return other == entry })
			return nil
		})
	}
}

func (op *Op) newRegistration(device Device, run func(*Call) error, options []KernelOption) (*registration, error) {
	device = device.Kind()
	r := &registration{kernel: kernel{run: run}, device: device}
	for _, option := range options {
		option.apply(r)
	}
	if r.dtypes == nil {
		r.dtypes = []DType{0}
	}
	if op.View {
		r.device = viewDevice
	} else if device.kind() == nil || slices.Contains(op.Unsupported, device) {
		return nil, ErrKernel.Errorf("a kernel is registered for %v, which the spec rules out", device)
	}
	for _, dtype := range r.dtypes {
		if dtype >= dtypeLimit || dtype != 0 && op.Elements != nil && !slices.Contains(op.Elements, dtype) {
			return nil, ErrKernel.Errorf("a kernel is registered for %v, which is not among the spec's elements", dtype)
		}
	}
	return r, nil
}

// Refuse records that a kernel could not be registered, as [Op.Register] does.
func (op *Op) Refuse(err error) { op.update(func(*kernelTable) error { return err }) }

// RegisterInfer makes infer the function that declares the op's outputs, with
// [Call.Declare]. Generated packages have a typed form.
func (op *Op) RegisterInfer(infer func(*Call) error) {
	op.update(func(table *kernelTable) error {
		if table.infer != nil {
			return ErrKernel.Errorf("two infer functions are registered")
		}
		table.infer = infer
		return nil
	})
}

// viewDevice is where the table keeps a view's kernel, which serves all devices.
const viewDevice = CPU

func (op *Op) findKernel(device Device, dtype DType) (*kernel, error) {
	device = device.Kind()
	if op.Unsupported != nil && slices.Contains(op.Unsupported, device) {
		return nil, ErrNoKernel.Errorf("its spec rules out %v (dispatch is None)", device)
	}
	if op.View {
		device = viewDevice
	}
	if table := op.kernels.Load(); table != nil {
		if table.fault != nil {
			return nil, table.fault
		}
		for i := len(table.overrides) - 1; i >= 0; i-- {
			if r := table.overrides[i]; r.device == device && (r.dtypes[0] == 0 || slices.Contains(r.dtypes, dtype)) {
				return &r.kernel, nil
			}
		}
		if k := table.byType[device][dtype]; k != nil {
			return k, nil
		}
		if k := table.byType[device][0]; k != nil {
			return k, nil
		}
	}
	if device == Ascend && op.Ascend != nil && !Ascend.inHostMemory() {
		return ascendKernel, nil
	}
	if op.Body != nil {
		return bodyKernel, nil
	}
	wanted := "on " + device.String()
	if op.View {
		wanted = "for the view"
	} else if dtype != 0 {
		wanted = "for " + dtype.String() + " " + wanted
	}
	remedy := "register it"
	if device == GPU {
		remedy += ", and for a .cu file, build with nvcc at hand"
	}
	return nil, ErrNoKernel.Errorf("no kernel %s; implement %s in Go or %s::%s in C++ and %s (registered: %s)",
		wanted, op.Class+"Kernel", op.library.name, op.Class, remedy, op.Kernels())
}

// CanRun returns the error that a call would get for want of a kernel, or nil.
// The element type is that of the op's key, or zero if it has none.
func (op *Op) CanRun(device Device, dtype DType) error {
	k, err := op.findKernel(device, dtype)
	if k == bodyKernel {
		return op.canRunFormula(op.Body, device, dtype)
	}
	return err
}

const noKernels = "none"

// Kernels says which kernels op has, as in "float32, float64 on cpu", or "none".
func (op *Op) Kernels() string {
	var lines []string
	if table := op.kernels.Load(); table != nil {
		byType := table.byType
		for _, r := range table.overrides {
			for _, dtype := range r.dtypes {
				byType[r.device][dtype] = &r.kernel
			}
		}
		for device, kernels := range byType {
			var served []string
			for dtype, k := range kernels {
				if k != nil {
					served = append(served, servedType(DType(dtype)))
				}
			}
			if served != nil {
				lines = append(lines, strings.Join(served, ", ")+" on "+Device(device).String())
			}
		}
	}
	if lines == nil {
		return noKernels
	}
	return strings.Join(lines, "; ")
}

func servedType(dtype DType) string {
	if dtype == 0 {
		return "all types"
	}
	return dtype.String()
}
