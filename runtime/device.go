package runtime

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A Device is one processor: a kind that kernels are written for, and an index
// among the machine's processors of that kind.
type Device uint16

// The first device of each kind. Their numbers are part of the C ABI.
const (
	CPU Device = iota
	GPU
	Ascend
)

const (
	kindBits    = 8
	kindLimit   = 8
	deviceLimit = 1 << 7 // of one kind
)

// At returns the device of d's kind with that index. An index below 0 or above 127 panics.
func (d Device) At(index int) Device {
	if index < 0 || index >= deviceLimit {
		panic(ErrValue.Errorf("no device can have the index %d", index))
	}
	return d.Kind() | Device(index)<<kindBits
}

// Kind returns the first device of d's kind.
func (d Device) Kind() Device { return d & (1<<kindBits - 1) }

// Index returns d's place among the devices of its kind.
func (d Device) Index() int { return int(d >> kindBits) }

// String returns a name such as "gpu:1". It leaves out an index of 0.
func (d Device) String() string {
	k := d.kind()
	switch {
	case k == nil:
		return "Device(" + strconv.Itoa(int(d)) + ")"
	case d.Index() == 0:
		return k.name
	}
	return k.name + ":" + strconv.Itoa(d.Index())
}

// ParseDevice returns the device with a name such as "cpu", "gpu" or "gpu:1".
func ParseDevice(name string) (Device, error) {
	kindName, number, numbered := strings.Cut(name, ":")
	kind := slices.Index(kindNames(), kindName)
	index, err := strconv.ParseUint(number, 10, 8)
	if kind < 0 || numbered && (err != nil || index >= deviceLimit || Device(kind) == CPU && index > 0) {
		return 0, ErrValue.Errorf("the device must be one of %v, perhaps with an index as in gpu:1, not %q", kindNames(), name)
	}
	return Device(kind).At(int(index)), nil
}

// A deviceKind is what all devices of one kind share.
type deviceKind struct {
	name     string
	emulated atomic.Bool
	opened   [deviceLimit]atomic.Pointer[accelerator]

	mu     sync.Mutex // held while a device opens
	driver Driver
}

var kinds = func() (all *[kindLimit]atomic.Pointer[deviceKind]) {
	all = new([kindLimit]atomic.Pointer[deviceKind])
	for kind, name := range []string{CPU: "cpu", GPU: "gpu", Ascend: "ascend"} {
		all[kind].Store(&deviceKind{name: name})
	}
	return all
}()

// kind returns nil if d is no device.
func (d Device) kind() *deviceKind {
	if d.Kind() >= kindLimit || d.Index() >= deviceLimit {
		return nil
	}
	return kinds[d.Kind()].Load()
}

func kindNames() (names []string) {
	for kind := CPU; kind.kind() != nil; kind++ {
		names = append(names, kind.kind().name)
	}
	return names
}

// Kinds returns the first device of each kind, whether or not the machine has one.
func Kinds() []Device {
	all := make([]Device, len(kindNames()))
	for i := range all {
		all[i] = Device(i)
	}
	return all
}

// RegisterDriver gives the devices of a kind their driver, and returns the first of
// them. A new name adds a kind. It panics for the cpu, or past 8 kinds.
func RegisterDriver(name string, driver Driver) Device {
	for kind := GPU; kind < kindLimit && name != CPU.String(); kind++ {
		kinds[kind].CompareAndSwap(nil, &deviceKind{name: name})
		if k := kind.kind(); k.name == name {
			k.mu.Lock()
			k.driver = driver
			k.mu.Unlock()
			return kind
		}
	}
	panic(ErrValue.Errorf("no driver can be registered for %q", name))
}

// Count returns the number of devices of d's kind that the machine has. If it is 0, the error says why.
func (d Device) Count() (int, error) {
	k := d.kind()
	switch {
	case k == nil:
		return 0, ErrValue.Errorf("%v is not a device", d)
	case d.Kind() == CPU || k.emulated.Load():
		return 1, nil
	}
	k.mu.Lock()
	driver := k.driver
	k.mu.Unlock()
	if driver == nil {
		return 0, ErrDevice.Errorf("%s is not available: the program has no driver for it; import runtime/cuda or runtime/ascend", k.name)
	}
	n, err := driver.Count()
	if err != nil {
		return 0, ErrDevice.Errorf("%s is not available: %w", k.name, err)
	}
	return n, nil
}

// Emulate lets host memory stand in for the devices of d's kind, for tests. Tensors can then
// be put on them, and calls on those reach the kernels and overloads that they have.
// Such a kernel runs on the cpu, and reads its tensors as one for the cpu does.
// It panics once a real one has been used.
func (d Device) Emulate() {
	k := d.kind()
	for i := range k.opened {
		if k.opened[i].Load() != nil {
			panic(ErrValue.Errorf("%v is in use, so it cannot be emulated", d.At(i)))
		}
	}
	k.emulated.Store(true)
}

// inHostMemory reports whether the cpu can reach the elements of d's tensors.
func (d Device) inHostMemory() bool { return d == CPU || d.kind() != nil && d.kind().emulated.Load() }

type deviceKey struct{}

// WithDevice returns a context in which a call with no tensor among its args runs on the device.
func WithDevice(ctx context.Context, device Device) context.Context {
	return context.WithValue(ctx, deviceKey{}, device)
}

// DefaultDevice returns the device that [WithDevice] has set, or the cpu.
func DefaultDevice(ctx context.Context) Device {
	device, _ := ctx.Value(deviceKey{}).(Device)
	return device
}
