package runtime

import (
	"context"
	"maps"
	"slices"
	"sync"
)

// An API is a name under which callers reach one of several ops. Generated code
// fills in the exported fields and hands it to [Library.DefineAPIs].
type API struct {
	Name      string
	Aliases   []string
	Overloads []Overload // in the order that they are tried

	library            *Library
	link               sync.Once
	functions, methods []form
}

// An Overload is one call form of an [API].
type Overload struct {
	Op          *Op    // that of a deprecated form has only args, and is in no library
	Function    bool   // it is offered as a function
	Receiver    string // the arg that the tensor is, if it is offered as a method
	KeywordOnly string // the first arg that cannot be given by position
	Variadic    string // the arg that gathers all positional values, if it comes first
	Fallback    string // the name of a function that the user supplies
	FallbackOn  []Device
}

// DefineAPIs is [Library.Define] for APIs.
func (l *Library) DefineAPIs(apis ...*API) *Library {
	for _, api := range apis {
		api.library, l.apis[api.Name] = l, api
		for _, alias := range api.Aliases {
			l.apis[alias] = api
		}
	}
	return l
}

// API returns the API that has that name or alias.
func (l *Library) API(name string) (*API, error) {
	if api := l.apis[name]; api != nil {
		return api, nil
	}
	return nil, ErrValue.Errorf("%s has no API named %q", l.name, name)
}

// Fallbacks returns the names of the functions that the library's overloads may need, sorted.
func (l *Library) Fallbacks() []string {
	names := map[string]bool{}
	for _, api := range l.apis {
		for _, overload := range api.Overloads {
			if overload.Fallback != "" {
				names[overload.Fallback] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// SetFallback supplies the function that overloads call name, or with nil takes it
// away. It gets the overload's args in spec order, with defaults but no casts.
func (l *Library) SetFallback(name string, f Callable) error {
	if !slices.Contains(l.Fallbacks(), name) {
		return ErrValue.Errorf("no overload of %s has a fallback named %q", l.name, name)
	}
	l.fallbacks.Store(name, f)
	return nil
}

// Library returns the library that defines a.
func (a *API) Library() *Library { return a.library }

// Call runs the first overload that is offered as a function and takes the args.
// Several results are a tuple.
func (a *API) Call(ctx context.Context, args []Value, keywords ...Attr) (Value, error) {
	return a.call(ctx, &Request{Args: slices.Clone(args), Keywords: keywords})
}

// CallMethod is [API.Call] for the overloads that are offered as methods of a tensor.
func (a *API) CallMethod(ctx context.Context, receiver *Tensor, args []Value, keywords ...Attr) (Value, error) {
	return a.call(ctx, &Request{true, append([]Value{ValueOf(receiver)}, args...), keywords})
}

func (a *API) call(ctx context.Context, request *Request) (Value, error) {
	var space [8]Value
	overload, args, err := a.Match(request, space[:0])
	if err != nil {
		return Value{}, err
	}
	return a.Run(ctx, overload, args)
}

// FallsBack reports whether the fallback runs in place of the op, on the device of the args.
func (o *Overload) FallsBack(ctx context.Context, args []Value) bool {
	return o.FallbackOn != nil && o.fallsBackOn(ctx, args)
}

func (o *Overload) fallsBackOn(ctx context.Context, args []Value) bool {
	return slices.Contains(o.FallbackOn, deviceOf(ctx, args).Kind())
}

// TakesAsIs reports whether [API.Run] comes to calling the op with a request's own args, on any device.
func (o *Overload) TakesAsIs(given, matched []Value) bool {
	if o.FallbackOn != nil || len(given) == 0 || &matched[0] != &given[0] {
		return false
	}
	for i, v := range given {
		if v.typ != 0 && o.Op.Args[i].widen(v) != v {
			return false
		}
	}
	return true
}

func deviceOf(ctx context.Context, args []Value) Device {
	for _, v := range args {
		var space [2]*Tensor
		if tensors := v.appendTensors(space[:0]); len(tensors) > 0 && tensors[0].storage != nil {
			return tensors[0].Device()
		}
	}
	return DefaultDevice(ctx)
}

// Run calls the op or the fallback of an overload, with the args from [API.Match], which it may change.
func (a *API) Run(ctx context.Context, o *Overload, args []Value) (Value, error) {
	if ctx == nil {
		ctx = context.Background()
	}
	if o.FallsBack(ctx, args) {
		return a.runFallback(ctx, o, slices.Concat(args, make([]Value, len(o.Op.Args)-len(args))))
	}
	for i := range args {
		if spec := &o.Op.Args[i]; args[i].typ != spec.Type && args[i].typ != 0 {
			args[i] = spec.widen(args[i])
		}
	}
	return o.Op.CallValue(ctx, args...)
}

func (a *API) runFallback(ctx context.Context, o *Overload, args []Value) (result Value, err error) {
	defer Recover(&err)
	stored, _ := a.library.fallbacks.Load(o.Fallback)
	fallback, ok := stored.(Callable)
	if !ok {
		return Value{}, ErrNoKernel.Errorf("%s: on %v this call needs the fallback %s; supply it with register_fallback in Python or SetFallback in Go",
			a.Name, deviceOf(ctx, args), o.Fallback)
	}
	for i, v := range args {
		if v.typ == 0 {
			args[i] = o.Op.Args[i].Default
		}
	}
	return fallback.Call(ctx, args...)
}
