package project_test

import (
	"fmt"
	"log"

	"github.com/goopgen/go-opgen/project"
)

func ExampleOpen() {
	_, lib, err := project.Open("../examples/llm/opgen.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, arg := range lib.Op("rms_norm").Args {
		fmt.Println(arg.Name, arg.Type, arg.Default != nil)
	}
	// Output:
	// x tensor false
	// weight tensor false
	// eps float true
}
