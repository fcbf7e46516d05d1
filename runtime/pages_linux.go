package runtime

import "syscall"

// probeMemory reports whether the OS would grant size bytes.
func probeMemory(size int) error {
	const heapArena = 64 << 20 // Go maps its heap in steps of this size
	pages, err := syscall.Mmap(-1, 0, size+heapArena,
		syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON)
	if err != nil {
		return err
	}
	return syscall.Munmap(pages)
}

// Both calls are advice, so their errors are of no use. The length of a huge
// size class is a multiple of every page size, so neither touches a neighbour.

func preferHugePages(buffer []byte) { _ = syscall.Madvise(buffer, syscall.MADV_HUGEPAGE) }
func discardPages(buffer []byte)    { _ = syscall.Madvise(buffer, syscall.MADV_DONTNEED) }
