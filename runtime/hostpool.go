package runtime

import (
	"math/bits"
	"slices"
	"sync"
)

const (
	minPooledBytes = 8 << 10 // below this, the Go allocator is as fast
	maxPoolBytes   = 128 << 20
	maxPoolBuffers = 64
	hugeBytes      = 4 << 20 // from this size on, talking to the OS pays
)

// A bufferPool keeps a few released buffers, because fresh pages cost more
// than most kernels do. What it cannot keep goes back to the OS at once.
type bufferPool struct {
	mu    sync.Mutex
	free  [][]byte // oldest first
	bytes int
}

var hostPool bufferPool

// sizeClass rounds size up by at most an eighth, so that near sizes share buffers.
func sizeClass(size int) int {
	step := 1 << (bits.Len(uint(size)) - 4)
	return (size + step - 1) &^ (step - 1)
}

func (p *bufferPool) get(size int) ([]byte, error) {
	if buffer := p.take(size); buffer != nil {
		return buffer, nil
	}
	if size < hugeBytes {
		return make([]byte, size), nil
	}
	// Go treats a failed allocation as fatal, so ask the OS first.
	if err := probeMemory(size); err != nil {
		return nil, ErrOutOfMemory.Errorf("cannot allocate %d bytes: %w", size, err)
	}
	buffer := make([]byte, size)
	preferHugePages(buffer)
	return buffer, nil
}

func (p *bufferPool) take(size int) []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i, buffer := range slices.Backward(p.free) {
		if len(buffer) == size {
			p.free = slices.Delete(p.free, i, i+1)
			p.bytes -= size
			return buffer
		}
	}
	return nil
}

func (p *bufferPool) put(buffer []byte) {
	if len(buffer) > maxPoolBytes {
		discardPages(buffer)
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.free = append(p.free, buffer)
	p.bytes += len(buffer)
	for p.bytes > maxPoolBytes || len(p.free) > maxPoolBuffers {
		oldest := p.free[0]
		p.free = slices.Delete(p.free, 0, 1)
		p.bytes -= len(oldest)
		if len(oldest) >= hugeBytes {
			discardPages(oldest)
		}
	}
}
