package runtime

import "strconv"

// A Device is a kind of processor that kernels are written for.
type Device uint8

// The devices. Their numbers are part of the C ABI.
const (
	CPU Device = iota
	GPU
	Ascend

	deviceLimit
)

func (d Device) String() string {
	if d >= deviceLimit {
		return "Device(" + strconv.Itoa(int(d)) + ")"
	}
	return [...]string{"cpu", "gpu", "ascend"}[d]
}
