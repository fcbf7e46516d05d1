package generate

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/goopgen/go-opgen/emit"
)

var makeEscapes = strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$")

// WriteDepfile writes a rule for Make, Ninja or CMake. Its target is a stamp beside it, since the
// real outputs keep their times while their bytes do.
func WriteDepfile(path string, inputs []string) error {
	tool, err := os.Executable()
	if err != nil {
		return err
	}
	stamp := path + ".stamp"
	words := []string{tool}
	for _, input := range inputs {
		absolute, err := filepath.Abs(input)
		if err != nil {
			return err
		}
		words = append(words, absolute)
	}
	rule := makeEscapes.Replace(filepath.ToSlash(stamp)) + ":"
	for _, word := range slices.Compact(slices.Sorted(slices.Values(words))) {
		rule += " \\\n  " + makeEscapes.Replace(filepath.ToSlash(word))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// The stamp must be no older than a folder that it lies in.
	return errors.Join(emit.Replace(path, []byte(rule+"\n")), os.WriteFile(stamp, nil, 0o666), os.Chtimes(stamp, time.Time{}, time.Now()))
}
