package build

import (
	"fmt"
	"os/exec"

	"github.com/goopgen/go-opgen/emit/frameworktarget"
	"github.com/goopgen/go-opgen/internal/command"
)

// stableTorch is the oldest PyTorch with all of the stable ABI that frameworks/build.py asks for.
const stableTorch = "2.13"

// WheelFacts returns the tag of a package's Python and ABI, and its requirement of a framework, or "".
// Custom ops do not link with Python, so they serve every version.
func WheelFacts(python string, framework frameworktarget.Framework) (tag, requirement string, err error) {
	switch framework {
	case "":
		interpreter, err := FindPython(python)
		if err != nil {
			return "", "", err
		}
		return fmt.Sprintf("cp%d%d-cp%[1]d%[2]d", interpreter.Version[0], interpreter.Version[1]), "", nil
	case frameworktarget.Torch:
		return "py3-none", "torch>=" + stableTorch, nil
	}
	const script = `import importlib.metadata as m, sys
name = m.packages_distributions()[sys.argv[1]][0]
print(name + "==" + m.version(name).partition("+")[0])`
	requirement, err = command.Output(exec.Command(python, "-I", "-c", script, string(framework)))
	if err != nil {
		return "", "", fmt.Errorf("finding the version of %s: %w", framework, err)
	}
	return "py3-none", requirement, nil
}
