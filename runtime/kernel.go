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
	dtypes []DType
}

type kernel struct {
	run     func(*Call) error
	strided bool
}

// A kernelTable is immutable, so that calls read it without a lock.
type kernelTable struct {
	byType [deviceLimit][dtypeLimit]*kernel // the zero DType holds the kernel for all types
	infer  func(*Call) error
	fault  error
}

var registering sync.Mutex

// update replaces op's kernel table with a changed copy. Registration happens
// while a program starts, with no one to take an error, so a fault is kept for
// the op's callers.
func (op *Op) update(change func(*kernelTable) error) {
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

// Register makes run the op's kernel on a device. With no [DType] among the
// options, it serves every element type that has no kernel of its own.
//
// Prefer the typed Register methods of a generated package, which call this.
// A registration that repeats another or contradicts the spec fails the op's
// calls, and shows in [Library.Err].
func (op *Op) Register(device Device, run func(*Call) error, options ...KernelOption) {
	r := registration{kernel: kernel{run: run}}
	for _, option := range options {
		option.apply(&r)
	}
	if r.dtypes == nil {
		r.dtypes = []DType{0}
	}
	op.update(func(table *kernelTable) error {
		if device >= deviceLimit || slices.Contains(op.Unsupported, device) {
			return ErrKernel.Errorf("a kernel is registered for %v, which the spec rules out", device)
		}
		for _, dtype := range r.dtypes {
			switch {
			case dtype >= dtypeLimit || dtype != 0 && op.Elements != nil && !slices.Contains(op.Elements, dtype):
				return ErrKernel.Errorf("a kernel is registered for %v, which is not among the spec's elements", dtype)
			case table.byType[device][dtype] != nil:
				return ErrKernel.Errorf("two kernels are registered for %s on %v", servedType(dtype), device)
			}
			table.byType[device][dtype] = &r.kernel
		}
		return nil
	})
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

func (op *Op) findKernel(device Device, dtype DType) (*kernel, error) {
	if table := op.kernels.Load(); table != nil {
		if table.fault != nil {
			return nil, table.fault
		}
		if k := table.byType[device][dtype]; k != nil {
			return k, nil
		}
		if k := table.byType[device][0]; k != nil {
			return k, nil
		}
	}
	if slices.Contains(op.Unsupported, device) {
		return nil, ErrNoKernel.Errorf("its spec rules out %v (dispatch is None)", device)
	}
	wanted := "on " + device.String()
	if dtype != 0 {
		wanted = "for " + dtype.String() + " " + wanted
	}
	return nil, ErrNoKernel.Errorf("no kernel %s; implement %s in Go or %s::%s in C++ and register it (registered: %s)",
		wanted, op.Class+"Kernel", op.library.name, op.Class, op.Kernels())
}

// Kernels says which kernels op has, as in "float32, float64 on cpu", or "none".
func (op *Op) Kernels() string {
	var lines []string
	if table := op.kernels.Load(); table != nil {
		for device, kernels := range table.byType {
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
		return "none"
	}
	return strings.Join(lines, "; ")
}

func servedType(dtype DType) string {
	if dtype == 0 {
		return "all types"
	}
	return dtype.String()
}
