package ascend

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/internal/dl"
)

// acl has the functions of CANN that we use, apart from operators.
var acl struct {
	init, errorText, deviceCount, setDevice, context, setContext, synchronize dl.Func

	allocate, free, copy dl.Func

	newStream, synchronizeStream, wait                           dl.Func
	newEvent, record, queryEvent, synchronizeEvent, destroyEvent dl.Func

	tensor, tensors, scalar, ints, floats, bools descriptorKind
	keepExecutor, destroyExecutor                dl.Func

	operators []*dl.Library // in the order of search
}

type descriptorKind struct{ create, destroy dl.Func }

const (
	initRepeated = 100002
	outOfMemory  = 207001
)

var load = sync.OnceValue(func() error {
	runtime.LockOSThread() // for the text of an error
	defer runtime.UnlockOSThread()
	if err := loadRuntime(); err != nil {
		return err
	}
	if err := loadOperators(); err != nil {
		return err
	}
	// A framework in this process may have done this, and may go on after us. So there is no aclFinalize.
	if status := acl.init.Call(0); int32(status) != initRepeated {
		return check(acl.init, status)
	}
	acl.errorText.Call()
	return nil
})

func loadRuntime() error {
	library, err := dl.Open("libacl_rt.so", true)
	if err != nil {
		var olderErr error
		if library, olderErr = dl.Open("libascendcl.so", true); olderErr != nil {
			return errors.New(err.Error() + "; " + olderErr.Error())
		}
	}
	return library.Bind(map[string]*dl.Func{
		"aclInit":                &acl.init,
		"aclGetRecentErrMsg":     &acl.errorText,
		"aclrtGetDeviceCount":    &acl.deviceCount,
		"aclrtSetDevice":         &acl.setDevice,
		"aclrtGetCurrentContext": &acl.context,
		"aclrtSetCurrentContext": &acl.setContext,
		"aclrtSynchronizeDevice": &acl.synchronize,
		"aclrtMalloc":            &acl.allocate,
		"aclrtFree":              &acl.free,
		"aclrtMemcpy":            &acl.copy,
		"aclrtCreateStream":      &acl.newStream,
		"aclrtSynchronizeStream": &acl.synchronizeStream,
		"aclrtStreamWaitEvent":   &acl.wait,
		"aclrtCreateEvent":       &acl.newEvent,
		"aclrtRecordEvent":       &acl.record,
		"aclrtQueryEventStatus":  &acl.queryEvent,
		"aclrtSynchronizeEvent":  &acl.synchronizeEvent,
		"aclrtDestroyEvent":      &acl.destroyEvent,
	})
}

func loadOperators() error {
	_, _ = dl.Open("libdummy_tls.so", true) // some releases have it, and need it first
	base, err := dl.Open("libnnopbase.so", true)
	if err != nil {
		return err
	}
	funcs := map[string]*dl.Func{"aclSetAclOpExecutorRepeatable": &acl.keepExecutor, "aclDestroyAclOpExecutor": &acl.destroyExecutor}
	for name, kind := range map[string]*descriptorKind{
		"Tensor": &acl.tensor, "TensorList": &acl.tensors, "Scalar": &acl.scalar,
		"IntArray": &acl.ints, "FloatArray": &acl.floats, "BoolArray": &acl.bools,
	} {
		funcs["aclCreate"+name], funcs["aclDestroy"+name] = &kind.create, &kind.destroy
	}
	if err := base.Bind(funcs); err != nil {
		return err
	}

	for _, dir := range filepath.SplitList(os.Getenv("ASCEND_CUSTOM_OPP_PATH")) {
		path := filepath.Join(dir, "op_api/lib/libcust_opapi.so")
		if _, err := os.Stat(path); err != nil || dir == "" {
			continue
		}
		library, err := dl.Open(path, false)
		if err != nil {
			return err
		}
		acl.operators = append(acl.operators, library)
	}
	var absent error // each release has only some of these
	for _, part := range []string{"_math", "_nn", "_cv", "_transformer", "_oam", "_legacy", ""} {
		var library *dl.Library
		if library, absent = dl.Open("libopapi"+part+".so", false); absent == nil {
			acl.operators = append(acl.operators, library)
		}
	}
	if acl.operators == nil {
		return absent
	}
	return nil
}

// An operator has two phases: one checks and plans, and the other queues the work.
type operator struct{ plan, run dl.Func }

var found sync.Map // operators by symbol

func findOperator(symbol string) (operator, error) {
	if known, ok := found.Load(symbol); ok {
		return known.(operator), nil
	}
	for _, library := range acl.operators {
		var op operator
		if library.Bind(map[string]*dl.Func{symbol + "GetWorkspaceSize": &op.plan, symbol: &op.run}) == nil {
			found.Store(symbol, op)
			return op, nil
		}
	}
	return operator{}, rt.ErrNoKernel.Errorf("this CANN has no %s: state the op's aclnn call in its spec, or register a kernel for ascend", symbol)
}

//go:uintptrescapes
func call(f dl.Func, args ...uintptr) error { return check(f, f.Call(args...)) }

// check needs the thread on which the function ran.
func check(f dl.Func, result uintptr) error {
	status := int32(result)
	if status == 0 {
		return nil
	}
	const invalidParam = 161002 // an operator does not take such a shape, type or value
	kind := cmp.Or(map[int32]rt.ErrorKind{outOfMemory: rt.ErrOutOfMemory, invalidParam: rt.ErrValue}[status], rt.ErrDevice)
	return kind.Errorf("%s failed with CANN error %d: %s", f.Name, status, strings.TrimSpace(dl.Text(acl.errorText.Call())))
}
