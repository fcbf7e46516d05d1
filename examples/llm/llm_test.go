package llm

import (
	"testing"

	"github.com/goopgen/go-opgen/runtime/opcheck"
)

func TestKernels(t *testing.T) { opcheck.Test(t, Library, opcheck.Options{Cases: 30}) }
