//go:build !linux

package runtime

// Elsewhere the Go heap alone manages pages.

func probeMemory(int) error  { return nil }
func preferHugePages([]byte) {}
func discardPages([]byte)    {}
