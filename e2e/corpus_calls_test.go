//go:build slow

package e2e

import "testing"

// callEveryOp has a caller in each language make the calls that testdata/corpus/every_op
// plans from MindSpore's facts. Run it with -v for the counts.
func callEveryOp(t *testing.T, module string) {
	inLanguage := func(language string, build func(f folder), caller []string, counts ...string) {
		t.Run("every op from "+language, func(t *testing.T) {
			f := folder{t, module}
			build(f)
			report := f.run(append([]string{"python", "every_op/check.py", language}, caller...)...)
			t.Log("\n" + report)
			f.expect(report, append(counts, "743 of 743 ops")...)
		})
	}
	inLanguage("python", func(folder) {}, []string{"python", "every_op/python_caller.py"},
		"function: 309 ops", "primitive: 690 ops", "188 APIs, 348 overloads", " 50 can never win")
	inLanguage("cpp", buildCppCaller, []string{"build/cpp_caller"})
	inLanguage("go", buildGoCaller, []string{"build/go_caller"}, "188 APIs, 348 overloads", " 50 can never win")
}

// buildGoCaller asks for PIE, so as to reuse the objects of the shared library.
func buildGoCaller(f folder) {
	f.run("go", "build", "-buildmode=pie", "-o", "build/go_caller", "./go_caller")
}

func buildCppCaller(f folder) {
	f.run(opgen, "build", "--cpp")
	f.run("c++", "-std=c++17", "-O0", "-Wall", "-Wextra", "-Werror", "-Ibuild/ms_ops-cpp/include", "cpp_caller/main.cc",
		"-Lbuild/ms_ops-cpp/lib", "-lms_ops", "-Wl,-rpath,$ORIGIN/ms_ops-cpp/lib", "-o", "build/cpp_caller")
}
