// Command go_caller makes the calls that every_op/check.py sends it, and prints the transcript.
package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	rt "github.com/goopgen/go-opgen/runtime"

	"ms_ops"
)

func main() {
	if err := ms_ops.Library.Err(); err != nil {
		log.Fatal(err)
	}
	lines := bufio.NewScanner(os.Stdin)
	for lines.Scan() {
		switch result, err := call(&reader{words: strings.Fields(lines.Text())}); {
		case errors.Is(err, rt.ErrNoKernel):
			fmt.Print("no kernel\n\n")
		case errors.Is(err, rt.ErrType):
			fmt.Printf("type error: %s\n\n", strings.Join(strings.Fields(err.Error())[:2], " ")) // the op and the arg
		case err != nil:
			fmt.Printf("failed: %q\n\n", err)
		default:
			fmt.Printf("returned %s\n\n", ms_ops.Spell(result))
		}
	}
	if err := lines.Err(); err != nil {
		log.Fatal(err)
	}
}

func call(r *reader) (result any, err error) {
	defer rt.Recover(&err)
	way, name := r.word(), r.word()
	r.device = rt.Must(rt.ParseDevice(r.word()))
	ctx := rt.WithDevice(context.Background(), rt.Must(rt.ParseDevice(r.word())))
	args := rt.As[[]rt.Value](r.value())
	var keywords []rt.Attr
	for _, pair := range rt.As[[]rt.Value](r.value()) {
		keywords = append(keywords, rt.Attr{Name: rt.As[string](pair.Index(0)), Value: pair.Index(1)})
	}

	switch way {
	case "function":
		i := slices.IndexFunc(ms_ops.TypedOps, func(op ms_ops.TypedOp) bool { return op.Name == name })
		return callTyped(ctx, ms_ops.TypedOps[i], args)
	case "by_name":
		return ms_ops.Library.Call(ctx, name, args...)
	case "primitive":
		primitive := rt.Must(ms_ops.Library.Op(name)).Primitive()
		if err := primitive.SetAttr("probe", rt.ValueOf(true)); err != nil {
			return nil, err
		}
		return primitive.Call(ctx, args...)
	case "api_function":
		return rt.Must(ms_ops.Library.API(name)).Call(ctx, args, keywords...)
	case "api_method":
		return rt.Must(ms_ops.Library.API(name)).CallMethod(ctx, args[0].Tensor(), args[1:], keywords...)
	}
	return nil, errors.New("no interface is named " + way)
}
