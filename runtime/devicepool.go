package runtime

import (
	"errors"
	"fmt"
	"math"
	goruntime "runtime"
	"sync"
	"sync/atomic"
	"unsafe"
	"weak"
)

const (
	minBlockBytes = 512
	maxRounding   = 32 << 20
	blockOverhead = 16 << 10 // what a block weighs beyond its size, since the vendor's calls are slow
	poolSlack     = 64 << 20 // the bytes that may lie idle in any one way
)

// A block is one allocation of device memory.
type block struct {
	ordering
	base    unsafe.Pointer
	size    int
	exposed atomic.Bool // another library may be using it, on streams unknown to us
	lease   weak.Pointer[lease]
}

func (b *block) weight() int { return b.size + blockOverhead }

// A lease is a hold on a block: a storage's, or the cache's. The pool has only a weak
// pointer to it, and so finds the blocks of tensors that no one released.
type lease struct {
	*block
	pool *devicePool // nil for memory of another library
	home *Stream     // where that library has it ready
}

// A devicePool caches a device's memory, since allocating it is slow and freeing it must wait for the device.
type devicePool struct {
	accelerator *accelerator

	mu      sync.Mutex
	blocks  map[*block]bool
	cached  map[poolKey][]*lease
	exposed []*lease // they are cached after the next wait for the whole device
	stats   MemoryStats

	leasedWeight, exposedWeight int
	survivingWeight             int // that was leased after the last collection
}

// Blocks stay with the stream that wrote them, where reuse needs no wait.
type poolKey struct {
	stream *Stream
	size   int
}

// MemoryStats counts the bytes of a device's memory that the runtime holds.
type MemoryStats struct {
	Allocated int // by tensors
	Peak      int // the most that was ever allocated
	Reserved  int // allocated or cached
}

// MemoryStats returns the figures of a device with memory of its own.
func (d Device) MemoryStats() (MemoryStats, error) {
	a, err := d.open()
	if err != nil {
		return MemoryStats{}, err
	}
	return a.pool.snapshot(), nil
}

// EmptyCache waits for the device, and frees all its memory that no reachable tensor uses.
func (d Device) EmptyCache() error {
	if d.inHostMemory() {
		return nil
	}
	a, err := d.open()
	if err != nil {
		return err
	}
	a.pool.collect()
	return a.pool.trim()
}

func (p *devicePool) snapshot() MemoryStats {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.stats
}

// get returns memory that work on s may write.
func (p *devicePool) get(s *Stream, size int) (*lease, error) {
	size = max(size, minBlockBytes)
	key := poolKey{s, min(sizeClass(size), (size+maxRounding-1)&^(maxRounding-1))}
	l := p.take(key)
	if l == nil {
		if err := p.tidy(); err != nil {
			return nil, err
		}
		l = p.take(key)
	}
	if l != nil {
		return l, l.use(s, true)
	}

	l, err := p.grow(key)
	if errors.Is(err, ErrOutOfMemory) {
		if err = s.Device().EmptyCache(); err == nil {
			l, err = p.grow(key)
		}
	}
	if errors.Is(err, ErrOutOfMemory) {
		err = ErrOutOfMemory.Errorf("%v is out of memory: it cannot give %s more, beside the %s that tensors hold",
			s.Device(), formatBytes(size), formatBytes(p.snapshot().Allocated))
	}
	return l, err
}

func formatBytes(n int) string {
	units := []string{"bytes", "KiB", "MiB", "GiB", "TiB", "PiB"}
	power := int(math.Log2(float64(max(n, 1)))) / 10
	return fmt.Sprintf("%.4g %s", float64(n)/math.Exp2(float64(10*power)), units[power])
}

func (p *devicePool) take(key poolKey) *lease {
	p.mu.Lock()
	defer p.mu.Unlock()
	cached := p.cached[key]
	if len(cached) == 0 {
		return nil
	}
	l := cached[len(cached)-1]
	cached[len(cached)-1], p.cached[key] = nil, cached[:len(cached)-1]
	p.count(l.block, 1)
	return l
}

func (p *devicePool) count(b *block, sign int) {
	p.leasedWeight += sign * b.weight()
	p.stats.Allocated += sign * b.size
	p.stats.Peak = max(p.stats.Peak, p.stats.Allocated)
}

func (p *devicePool) grow(key poolKey) (*lease, error) {
	b := &block{size: key.size}
	err := p.accelerator.within(func() (err error) {
		b.base, err = p.accelerator.Allocate(b.size)
		return err
	})
	if err != nil {
		return nil, err
	}
	b.start(key.stream)

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.blocks == nil {
		p.blocks, p.cached = map[*block]bool{}, map[poolKey][]*lease{}
	}
	p.blocks[b] = true
	p.stats.Reserved += b.size
	p.count(b, 1)
	return p.newLease(b), nil
}

func (p *devicePool) newLease(b *block) *lease {
	l := &lease{block: b, pool: p}
	b.lease = weak.Make(l)
	return l
}

func (p *devicePool) put(l *lease) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.count(l.block, -1)
	p.cache(l)
}

func (p *devicePool) cache(l *lease) {
	if l.exposed.Load() && l.exposed.Swap(false) {
		p.exposed, p.exposedWeight = append(p.exposed, l), p.exposedWeight+l.weight()
		return
	}
	key := poolKey{l.writer(), l.size}
	p.cached[key] = append(p.cached[key], l)
}

// tidy comes before the pool grows. It keeps each kind of idle memory in proportion to what is used.
func (p *devicePool) tidy() error {
	p.mu.Lock()
	lost := p.leasedWeight > 2*p.survivingWeight+poolSlack
	exposed := p.exposedWeight > poolSlack
	cached := p.stats.Reserved-p.stats.Allocated > 2*p.stats.Peak+2*poolSlack
	p.mu.Unlock()
	if lost {
		p.collect()
	}
	switch {
	case cached:
		return p.trim()
	case exposed:
		return p.recoverExposed()
	}
	return nil
}

// collect takes back the blocks of unreachable tensors.
func (p *devicePool) collect() {
	goruntime.GC()
	p.mu.Lock()
	defer p.mu.Unlock()
	for b := range p.blocks {
		if b.lease.Value() == nil {
			p.count(b, -1)
			p.cache(p.newLease(b))
		}
	}
	p.survivingWeight = p.leasedWeight
}

func (p *devicePool) recoverExposed() error {
	p.mu.Lock()
	exposed := p.exposed
	p.exposed, p.exposedWeight = nil, 0
	p.mu.Unlock()

	err := p.accelerator.within(p.accelerator.Synchronize)
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, l := range exposed {
		p.cache(l)
	}
	return err
}

// trim gives all idle memory back to the vendor.
func (p *devicePool) trim() error {
	p.mu.Lock()
	idle := p.exposed
	for _, cached := range p.cached {
		idle = append(idle, cached...)
	}
	clear(p.cached)
	p.exposed, p.exposedWeight = nil, 0
	for _, l := range idle {
		delete(p.blocks, l.block)
		p.stats.Reserved -= l.size
	}
	p.mu.Unlock()

	return p.accelerator.within(func() error {
		err := p.accelerator.Synchronize()
		for i := 0; i < len(idle) && err == nil; i++ {
			err = p.accelerator.Free(idle[i].base)
		}
		return err
	})
}
