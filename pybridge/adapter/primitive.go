// Package adapter is the facade that gopy exposes to Python.
//
// gopy can carry only methods, scalars, strings and handles, and leaks on a bare
// error result. So every exported function here keeps to those, and one that
// can fail returns a value beside its error.
package adapter

import rt "github.com/goopgen/go-opgen/runtime"

// A Primitive is the Go state of a Python Primitive.
type Primitive struct {
	op           *rt.Op
	instanceName string
}

// NewPrimitive returns a primitive for a generated op.
func NewPrimitive(library, op string) (*Primitive, error) {
	found, err := rt.FindOp(library, op)
	if err != nil {
		return nil, err
	}
	return &Primitive{op: found}, nil
}

// Name returns the name of the primitive's class.
func (p *Primitive) Name() string { return p.op.Class }

// InstanceName returns the name given to this one primitive.
func (p *Primitive) InstanceName() string { return p.instanceName }

// SetInstanceName names this one primitive.
func (p *Primitive) SetInstanceName(name string) { p.instanceName = name }
