//go:build slow

package e2e

import (
	"strings"
	"testing"
)

// sanitize has all C and C++ that a test builds run under AddressSanitizer and UBSan. It returns the words that start a command which loads such code.
func (f folder) sanitize() []string {
	const flags = "-fsanitize=address,undefined -fno-sanitize-recover=all -O1 -g1"
	for _, variable := range []string{"CGO_CFLAGS", "CGO_LDFLAGS", "CXXFLAGS"} {
		f.Setenv(variable, flags)
	}
	f.Setenv("ASAN_OPTIONS", "detect_leaks=0:allocator_may_return_null=1") // Python frees little at exit
	f.Setenv("PYTHONMALLOC", "malloc")
	var preload []string
	for _, library := range []string{"asan", "ubsan", "stdc++"} {
		preload = append(preload, strings.TrimSpace(f.run("c++", "-print-file-name=lib"+library+".so")))
	}
	return []string{"env", "LD_PRELOAD=" + strings.Join(preload, ":")}
}

func TestSanitizersOnTheBridgeAndTheHeaders(t *testing.T) {
	needTools(t)
	f := copyModule(t, "fixture")
	sanitized := f.sanitize()
	f.run(append(sanitized, opgen, "build", "--python", "python")...)
	example := copyModule(t, "../examples/nn")
	example.run(append(sanitized, opgen, "build", "--python", "python", "--dest", f.dir+"/build")...)
	f.run(append(sanitized, "pytest", "-q", "--capture=sys", example.dir+"/tests")...)
	f.expect(f.run("sh", "-c", "nm -D build/fixture/_native*.so"), "__asan_report_load8", "__ubsan_handle")
	// The sanitizer keeps freed memory, and has its own handler of faults.
	t.Log(f.run(append(sanitized, "pytest", "-q", "--capture=sys", "tests", "-k", "not memory_stays_flat and not nothing_leaks and not faulthandler")...))
}

func TestSanitizersOnCustomOps(t *testing.T) {
	f, python := copyOf(t, "testdata/conformance"), pythonWith(t, "torch")
	t.Setenv("HOST", "torch")
	sanitized := f.sanitize()
	f.run(append(sanitized, opgen, "build", "--framework", "torch", "--python", python)...)
	f.expect(f.run("nm", "-D", "build/conformance/_ops.so"), "__asan_report_load8", "__ubsan_handle")
	f.run(append(sanitized, python, "table.py", ".")...)
	f.expect(f.read("eager"), "gradient of square: [('float64', (3,), [8.0, 18.0, 32.0])]")
}
