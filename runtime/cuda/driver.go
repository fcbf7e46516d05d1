package cuda

import (
	"sync"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/internal/dl"
)

func init() { rt.RegisterDriver(rt.GPU.String(), driver{}) }

// cu has the functions of the driver API that we use.
var cu struct {
	init, errorString, deviceCount, device, retainContext, pushContext, popContext, synchronize dl.Func

	allocate, free, upload, download, copy dl.Func

	newStream, streamContext, isCapturing, synchronizeStream, wait dl.Func
	newEvent, record, queryEvent, synchronizeEvent, destroyEvent   dl.Func

	loadModule, function, launch dl.Func
}

const (
	outOfMemory = 2
	notReady    = 600
)

var load = sync.OnceValue(func() error {
	library, err := dl.Open("libcuda.so.1", false)
	if err != nil {
		return err
	}
	err = library.Bind(map[string]*dl.Func{
		"cuInit":                   &cu.init,
		"cuGetErrorString":         &cu.errorString,
		"cuDeviceGetCount":         &cu.deviceCount,
		"cuDeviceGet":              &cu.device,
		"cuDevicePrimaryCtxRetain": &cu.retainContext,
		"cuCtxPushCurrent_v2":      &cu.pushContext,
		"cuCtxPopCurrent_v2":       &cu.popContext,
		"cuCtxSynchronize":         &cu.synchronize,
		"cuMemAlloc_v2":            &cu.allocate,
		"cuMemFree_v2":             &cu.free,
		"cuMemcpyHtoDAsync_v2":     &cu.upload,
		"cuMemcpyDtoHAsync_v2":     &cu.download,
		"cuMemcpyDtoDAsync_v2":     &cu.copy,
		"cuStreamCreate":           &cu.newStream,
		"cuStreamGetCtx":           &cu.streamContext,
		"cuStreamIsCapturing":      &cu.isCapturing,
		"cuStreamSynchronize":      &cu.synchronizeStream,
		"cuStreamWaitEvent":        &cu.wait,
		"cuEventCreate":            &cu.newEvent,
		"cuEventRecord":            &cu.record,
		"cuEventQuery":             &cu.queryEvent,
		"cuEventSynchronize":       &cu.synchronizeEvent,
		"cuEventDestroy_v2":        &cu.destroyEvent,
		"cuModuleLoadData":         &cu.loadModule,
		"cuModuleGetFunction":      &cu.function,
		"cuLaunchKernel":           &cu.launch,
	})
	if err != nil {
		return err
	}
	return call(cu.init, 0)
})

//go:uintptrescapes
func call(f dl.Func, args ...uintptr) error { return check(f, f.Call(args...)) }

func check(f dl.Func, result uintptr) error {
	status := int32(result)
	if status == 0 {
		return nil
	}
	var text uintptr
	cu.errorString.Call(uintptr(status), uintptr(unsafe.Pointer(&text)))
	kind := rt.ErrDevice
	if status == outOfMemory {
		kind = rt.ErrOutOfMemory
	}
	return kind.Errorf("%s failed with CUDA error %d: %s", f.Name, status, dl.Text(text))
}

type driver struct{}

func (driver) Count() (int, error) {
	if err := load(); err != nil {
		return 0, err
	}
	var n int32
	err := call(cu.deviceCount, uintptr(unsafe.Pointer(&n)))
	return int(n), err
}

// Open takes the primary context, which the CUDA runtime, and so PyTorch, uses too.
func (driver) Open(index int) (rt.Processor, error) {
	var device int32
	if err := call(cu.device, uintptr(unsafe.Pointer(&device)), uintptr(index)); err != nil {
		return nil, err
	}
	g := new(gpu)
	return g, call(cu.retainContext, uintptr(unsafe.Pointer(&g.context)), uintptr(device))
}
