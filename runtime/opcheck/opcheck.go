// Package opcheck tests kernels against their specs, with no test code written.
// It is what "opgen test" runs. From go test, call [Test].
//
// It makes seeded inputs from an op's types, shape rules and bounds, runs each [Check]
// on every device at hand, and shrinks a case that fails.
package opcheck

import (
	"cmp"
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	rt "github.com/goopgen/go-opgen/runtime"
)

// DefaultCases is the number of cases for an op, unless [Options] says otherwise.
const DefaultCases = 200

// drawsPerCase bounds the search for inputs that an op accepts.
const drawsPerCase = 20

// Options adjust a check. The zero value is the default of "opgen test".
type Options struct {
	Cases   int
	Seed    uint64
	Case    string   // run only this case, from a [Failure]
	Random  bool     // the op is, whatever its labels say
	Devices []string // as in "gpu:1"; nil means the first of each kind that the machine has

	// References give the right results, by the op's name. Each takes all args, with tensors on
	// the cpu, and returns the one result or a tuple. To pass over a case, it returns [rt.ErrNoKernel].
	References map[string]rt.Callable `json:"-"`

	Journal bool // write each [Event] to standard output
	Survey  bool // check nothing, and write the op's [Coverage] as the one event
}

// Op checks one op. The error is for options that are at fault.
func Op(ctx context.Context, op *rt.Op, options Options) (*Report, error) {
	c := &checker{ctx: ctx, op: op, options: options, report: &Report{Op: op.Name, Random: options.Random || isRandom(op)}}
	if options.Survey {
		c.journal(Event{Coverage: survey(op)})
		return c.report, nil
	}
	if err := c.findDevices(); err != nil {
		return nil, err
	}
	if c.report.Failure == nil && c.report.Skipped == "" {
		defer op.Intercept(guardOutputs)()
		if err := c.search(); err != nil {
			return nil, err
		}
	}
	c.journal(Event{Report: c.report})
	return c.report, nil
}

// isRandom also knows the label that MindSpore gives such ops.
func isRandom(op *rt.Op) bool {
	return slices.ContainsFunc(op.Labels, func(label rt.Attr) bool {
		return (label.Name == "random" || label.Name == "side_effect_hidden") && label.Value == rt.ValueOf(true)
	})
}

// Test checks each op of a library in a subtest. T is *testing.T.
func Test[T interface {
	Run(name string, f func(T)) bool
	Context() context.Context
	Fatal(args ...any)
	Skip(args ...any)
	Log(args ...any)
}](t T, library *rt.Library, options ...Options) {
	for _, op := range library.Ops() {
		t.Run(op.Name, func(t T) {
			switch report, err := Op(t.Context(), op, append(options, Options{})[0]); {
			case err != nil:
				t.Fatal(err)
			case report.Failure != nil:
				t.Fatal(report)
			case report.Skipped != "":
				t.Skip(report.Skipped)
			default:
				t.Log(report)
			}
		})
	}
}

type checker struct {
	ctx     context.Context
	op      *rt.Op
	options Options
	devices []rt.Device // those with a kernel
	dtypes  []rt.DType  // of the key; some device has a kernel for each
	report  *Report
}

func (c *checker) findDevices() error {
	devices, err := devicesAtHand(c.options.Devices)
	for _, device := range devices {
		if fault := c.op.CanRun(device, 0); fault != nil && !errors.Is(fault, rt.ErrNoKernel) {
			c.report.Failure = &Failure{Check: Runs, Problem: fault.Error()}
		}
		if dtypes := keyTypes(c.op, device); len(dtypes) > 0 {
			c.devices, c.report.Devices = append(c.devices, device), append(c.report.Devices, device.String())
			c.dtypes = append(c.dtypes, slices.DeleteFunc(dtypes, func(d rt.DType) bool { return slices.Contains(c.dtypes, d) })...)
		}
	}
	for _, dtype := range c.op.Elements {
		if !slices.Contains(c.dtypes, dtype) {
			c.report.Unserved = append(c.report.Unserved, dtype.String())
		}
	}
	switch {
	case c.report.Failure != nil:
	case c.devices == nil:
		c.report.Skipped = "it has no kernel for a device here"
	case c.op.Comm:
		c.report.Skipped = "a comm op needs other processes"
	}
	return err
}

func devicesAtHand(names []string) (devices []rt.Device, err error) {
	if len(names) == 0 {
		return slices.DeleteFunc(rt.Kinds(), func(d rt.Device) bool { n, _ := d.Count(); return n == 0 }), nil
	}
	for _, name := range names {
		device, err := rt.ParseDevice(name)
		if err == nil {
			_, err = device.Empty(rt.Float32)
		}
		if err != nil {
			return nil, err
		}
		devices = append(devices, device)
	}
	return devices, nil
}

// search tries cases until enough have passed, or one fails.
func (c *checker) search() error {
	wanted, report := cmp.Or(c.options.Cases, DefaultCases), c.report
	if wanted < 0 {
		return rt.ErrValue.Errorf("the number of cases cannot be %d", wanted)
	}
	source, draws := &choices{random: rand.New(rand.NewPCG(c.options.Seed, 0))}, wanted*drawsPerCase
	if c.options.Case != "" {
		given, err := parseChoices(c.options.Case)
		if source, draws = (&choices{given: given}), 1; err != nil {
			return err
		}
	}

	var all tally
	for ; draws > 0 && report.Cases < wanted; draws-- {
		if err := c.ctx.Err(); err != nil {
			return err
		}
		result := c.try(source.restart())
		if result.failure != nil {
			if c.options.Case == "" {
				result = c.shrink(result)
			}
			report.Failure = result.failure
			return nil
		}
		all.add(result, report)
	}
	report.Failure = all.failure(report)
	report.ReferenceUnused = c.options.References[c.op.Name] != nil && !report.Referenced && !report.Random
	return nil
}
