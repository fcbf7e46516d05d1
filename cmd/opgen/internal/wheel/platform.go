package wheel

import (
	"bytes"
	"debug/elf"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/semver"
)

// A policy is one of PyPA's manylinux policies: a glibc 2.x, and the newest symbol
// versions of GCC's libraries that every distribution with that glibc has.
type policy struct {
	glibc                   int
	glibcxx, cxxabi, libgcc string
}

// policies are as auditwheel 6.8 has them for x86-64. Those for arm64 allow no less.
var policies = []policy{
	{17, "3.4.19", "1.3.7", "4.8.0"},
	{24, "3.4.22", "1.3.10", "4.8.0"},
	{26, "3.4.22", "1.3.10", "4.8.0"},
	{27, "3.4.24", "1.3.11", "7.0.0"},
	{28, "3.4.24", "1.3.11", "7.0.0"},
	{31, "3.4.28", "1.3.12", "7.0.0"},
	{34, "3.4.29", "1.3.13", "7.0.0"},
	{35, "3.4.30", "1.3.13", "12.0.0"},
	{36, "3.4.30", "1.3.13", "12.0.0"},
	{38, "3.4.30", "1.3.13", "12.0.0"},
	{39, "3.4.33", "1.3.15", "14.0.0"},
	{40, "3.4.33", "1.3.15", "14.0.0"},
	{41, "3.4.33", "1.3.15", "14.0.0"},
}

// systemLibraries are among those that every policy lets a wheel need.
var systemLibraries = []string{
	"libc.so.6", "libm.so.6", "libmvec.so.1", "libdl.so.2", "librt.so.1", "libpthread.so.0", "libresolv.so.2", "libutil.so.1",
	"libstdc++.so.6", "libgcc_s.so.1", "ld-linux-x86-64.so.2", "ld-linux-aarch64.so.1",
}

var architectures = map[elf.Machine]string{elf.EM_X86_64: "x86_64", elf.EM_AARCH64: "aarch64"}

// platformTag returns the oldest manylinux that has all that the shared libraries need.
// If none has, the tag is that of plain Linux, and obstacle says what they lack.
func platformTag(files map[string][]byte) (tag, obstacle string, err error) {
	var architecture string
	fitting := slices.Clone(policies)
	for name, content := range files {
		if path.Ext(name) != ".so" {
			continue
		}
		file, err := elf.NewFile(bytes.NewReader(content))
		if err != nil {
			return "", "", fmt.Errorf("%s: %w", name, err)
		}
		if architecture = architectures[file.Machine]; architecture == "" {
			return "", "", fmt.Errorf("%s is for %v, for which opgen knows no wheel tag", name, file.Machine)
		}
		libraries, err := file.ImportedLibraries()
		if err != nil {
			return "", "", err
		}
		for _, library := range libraries {
			if !slices.Contains(systemLibraries, library) && files[path.Join(path.Dir(name), library)] == nil {
				fitting, obstacle = nil, library
			}
		}
		needs, _ := file.DynamicVersionNeeds() // it fails for a file that has none
		for _, library := range needs {
			for _, need := range library.Needs {
				if fitting = slices.DeleteFunc(fitting, func(p policy) bool { return !p.has(need.Dep) }); len(fitting) == 0 && obstacle == "" {
					obstacle = need.Dep
				}
			}
		}
	}
	if len(fitting) == 0 {
		return "linux_" + architecture, obstacle, nil
	}
	return fmt.Sprintf("manylinux_2_%d_%s", fitting[0].glibc, architecture), "", nil
}

// has takes a symbol version, as in "GLIBCXX_3.4.29".
func (p policy) has(symbolVersion string) bool {
	family, version, _ := strings.Cut(symbolVersion, "_")
	newest, limited := map[string]string{"GLIBC": "2." + strconv.Itoa(p.glibc), "GLIBCXX": p.glibcxx, "CXXABI": p.cxxabi, "GCC": p.libgcc}[family]
	if since, named := map[string]int{"GLIBC_ABI_DT_RELR": 36, "CXXABI_FLOAT128": 24, "CXXABI_TM_1": 17}[symbolVersion]; named {
		return p.glibc >= since
	}
	return !limited || semver.IsValid("v"+version) && semver.Compare("v"+version, "v"+newest) <= 0
}
