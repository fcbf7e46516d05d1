package emit_test

import (
	"fmt"
	"log"
	"os"

	"github.com/goopgen/go-opgen/emit"
)

func ExampleWrite() {
	dir, err := os.MkdirTemp("", "ops")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)
	for _, name := range []string{"old.py", "old.py", "new.py"} {
		changes, err := emit.Write(dir, emit.Output{Library: "lib", Files: []emit.File{{Path: name, Content: []byte("# " + emit.Header)}}})
		fmt.Println(len(changes), err)
	}
	// The manifest is a file too, and old.py is removed.

	// Output:
	// 2 <nil>
	// 0 <nil>
	// 3 <nil>
}
