package runtime

import (
	"slices"
	"sync"
	"sync/atomic"
	"weak"
)

// A write raises the version of its storage, and a gradient checks that of what it saved.
// Memory that another library can reach may come back as a second storage, so a write
// to such memory also raises the version of every saved storage that overlaps it.

// The bits of a storage's marks.
const (
	markSaved = 1 << iota
	markForeign
)

// watched has the storages with both marks.
var watched struct {
	sync.Mutex
	count   atomic.Int32
	entries []watch
	pruned  int // the count after the last pruning
}

type watch struct {
	low, high uintptr
	storage   weak.Pointer[storage]
}

// Expose says that another library can reach t's memory from now on.
func (t *Tensor) Expose() {
	if t.storage.mark(markForeign); t.storage.remote() {
		t.storage.lease.exposed.Store(true)
	}
}

func (s *storage) mark(bit uint32) {
	if s.marks.Load()&bit == 0 && s.marks.Or(bit) == (markSaved|markForeign)&^bit {
		s.watch()
	}
}

func (s *storage) watch() {
	watched.Lock()
	defer watched.Unlock()
	if len(watched.entries) > 2*watched.pruned {
		watched.entries = slices.DeleteFunc(watched.entries, func(w watch) bool {
			s := w.storage.Value()
			return s == nil || s.shares.Load() < 0
		})
		watched.pruned = len(watched.entries)
	}
	watched.entries = append(watched.entries, watch{uintptr(s.base), uintptr(s.base) + uintptr(s.size), weak.Make(s)})
	watched.count.Store(int32(len(watched.entries)))
}

// countWrite notes that t's elements are about to change.
func (t *Tensor) countWrite() {
	t.storage.version.Add(1)
	if t.storage.marks.Load()&markForeign != 0 && watched.count.Load() > 0 {
		t.countWriteInOthers()
	}
}

func (t *Tensor) countWriteInOthers() {
	low, high := t.addresses()
	watched.Lock()
	defer watched.Unlock()
	for _, w := range watched.entries {
		if max(low, w.low) >= min(high, w.high) {
			continue
		}
		if s := w.storage.Value(); s != nil && s != t.storage {
			s.version.Add(1)
		}
	}
}
