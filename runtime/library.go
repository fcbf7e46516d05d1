package runtime

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
)

// A Library is the ops of one generated package.
type Library struct {
	name string
	ops  map[string]*Op
	apis map[string]*API

	fallbacks sync.Map // Callables by name
}

var libraries struct {
	sync.Mutex
	list []*Library
}

// NewLibrary returns an empty library that [FindLibrary] can find.
func NewLibrary(name string) *Library {
	lib := &Library{name: name, ops: map[string]*Op{}, apis: map[string]*API{}}
	libraries.Lock()
	defer libraries.Unlock()
	libraries.list = append(libraries.list, lib)
	return lib
}

// FindLibrary returns the one library of that name in the program.
func FindLibrary(name string) (*Library, error) {
	found := slices.DeleteFunc(Libraries(), func(l *Library) bool { return l.name != name })
	if len(found) != 1 {
		return nil, ErrValue.Errorf("the program has %d op libraries named %q, not one", len(found), name)
	}
	return found[0], nil
}

// Libraries returns all the libraries in the program.
func Libraries() []*Library {
	libraries.Lock()
	defer libraries.Unlock()
	return slices.Clone(libraries.list)
}

// FindOp returns an op of the library that [FindLibrary] finds.
func FindOp(library, op string) (*Op, error) {
	lib, err := FindLibrary(library)
	if err != nil {
		return nil, err
	}
	return lib.Op(op)
}

// Name returns the name that the library was generated with.
func (l *Library) Name() string { return l.name }

// Define adds ops to the library, and returns it. Generated code calls it for a
// package-level variable, so that it runs before any init function.
func (l *Library) Define(ops ...*Op) *Library {
	for _, op := range ops {
		op.library, l.ops[op.Name] = l, op
	}
	return l
}

// Op returns the op that its spec calls name.
func (l *Library) Op(name string) (*Op, error) {
	if op := l.ops[name]; op != nil {
		return op, nil
	}
	return nil, ErrValue.Errorf("%s has no op named %q", l.name, name)
}

// Call runs the op that its spec calls name, as [Op.CallValue] does.
func (l *Library) Call(ctx context.Context, name string, args ...Value) (Value, error) {
	op, err := l.Op(name)
	if err != nil {
		return Value{}, err
	}
	return op.CallValue(ctx, args...)
}

// Ops returns the ops that are not left out, sorted by name.
func (l *Library) Ops() []*Op {
	ops := make([]*Op, 0, len(l.ops))
	for _, name := range slices.Sorted(maps.Keys(l.ops)) {
		if op := l.ops[name]; !op.LeftOut {
			ops = append(ops, op)
		}
	}
	return ops
}

// Err returns the faults of all kernel registrations so far. Each also fails
// the calls of its own op.
func (l *Library) Err() error {
	var faults []error
	for _, op := range l.Ops() {
		if table := op.kernels.Load(); table != nil && table.fault != nil {
			faults = append(faults, op.wrap(table.fault))
		}
	}
	return errors.Join(faults...)
}
