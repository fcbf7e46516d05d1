package ascend

import (
	"cmp"
	"encoding/binary"
	"math"
	"runtime"
	"strings"
	"unsafe"

	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/aclnn"
	"github.com/goopgen/go-opgen/runtime/internal/dl"
)

// An invocation is one call of an operator. It is on the heap, since C writes to it.
type invocation struct {
	stream      *rt.Stream
	descriptors descriptors
	temps       []*rt.Tensor
	pinner      runtime.Pinner

	words                 [dl.MaxWords]uintptr
	floats                [dl.MaxFloats]uint64
	wordCount, floatCount int

	workspaceSize uint64
	executor      uintptr
}

// RunAclnn implements [aclnn.Runner].
func (n *npu) RunAclnn(s *rt.Stream, symbol string, params []aclnn.Param) error {
	defer runtime.KeepAlive(params)
	return n.invoke(s, symbol, func(in *invocation) error {
		for i, p := range params {
			if err := in.pass(p); err != nil {
				return rt.KindOf(err).Errorf("param %d of %s: %w", i+1, symbol, err)
			}
		}
		return nil
	})
}

// invoke runs both phases. It needs the device to be current.
func (n *npu) invoke(s *rt.Stream, symbol string, passParams func(*invocation) error) (err error) {
	op, err := findOperator(symbol)
	if err != nil {
		return err
	}
	in := &invocation{stream: s}
	in.pinner.Pin(in)
	defer func() {
		in.pinner.Unpin()
		rt.ValueOf(in.temps).Release() // any later use of their memory comes after this on the stream
		err = cmp.Or(err, n.spent.add(s, in.descriptors))
	}()
	defer rt.Recover(&err)

	if err := passParams(in); err != nil {
		return err
	}
	in.word(uintptr(unsafe.Pointer(&in.workspaceSize)))
	in.word(uintptr(unsafe.Pointer(&in.executor)))
	if err := check(op.plan, op.plan.CallMixed(&in.words, &in.floats)); err != nil {
		return err
	}
	var workspace unsafe.Pointer
	if in.workspaceSize > 0 {
		t, err := s.Empty(rt.Uint8, int(in.workspaceSize))
		if err != nil {
			acl.keepExecutor.Call(in.executor) // only such a one can be destroyed without running
			acl.destroyExecutor.Call(in.executor)
			return err
		}
		workspace, in.temps = t.Pointer(), append(in.temps, t)
	}
	return call(op.run, uintptr(workspace), uintptr(in.workspaceSize), in.executor, s.Handle())
}

func (in *invocation) word(w uintptr) {
	if in.wordCount == len(in.words) {
		panic(rt.ErrValue.Errorf("an operator can take at most %d integers and pointers", len(in.words)))
	}
	in.words[in.wordCount] = w
	in.wordCount++
}

func (in *invocation) float(bits uint64) {
	if in.floatCount == len(in.floats) {
		panic(rt.ErrValue.Errorf("an operator can take at most %d floats", len(in.floats)))
	}
	in.floats[in.floatCount] = bits
	in.floatCount++
}

func (in *invocation) pass(p aclnn.Param) (err error) {
	defer rt.Recover(&err)
	switch v := p.Value; {
	case p.Type == aclnn.DTypeType:
		in.word(uintptr(dataTypes[rt.As[rt.DType](v)]))
	case v.IsNone() && p.Type > aclnn.StringType:
		return rt.ErrValue.Errorf("its C type cannot be None")
	case v.IsNone():
		in.word(0)
	case p.Type == aclnn.FloatType:
		in.float(uint64(math.Float32bits(float32(rt.As[rt.Scalar](v).Float()))))
	case p.Type == aclnn.DoubleType:
		in.float(math.Float64bits(rt.As[rt.Scalar](v).Float()))
	case p.Type > aclnn.StringType:
		in.word(integer(p.Type, rt.As[rt.Scalar](v)))
	default:
		in.word(in.pointer(p))
	}
	return nil
}

func integer(t aclnn.CType, s rt.Scalar) uintptr {
	n := s.Int()
	if t == aclnn.Int8Type && int(int8(n)) != n || t == aclnn.Int32Type && int(int32(n)) != n || t == aclnn.BoolType && uint(n) > 1 {
		panic(rt.ErrOverflow.Errorf("%v does not fit its C type", s))
	}
	return uintptr(n)
}

func (in *invocation) pointer(p aclnn.Param) uintptr {
	d, v := &in.descriptors, p.Value
	if p.DType != 0 {
		in.temps = append(in.temps, rt.Must(in.stream.Full(p.DType, rt.As[rt.Scalar](v), 1)))
		v = rt.ValueOf(in.temps[len(in.temps)-1])
	}
	for t := range v.Tensors {
		if err := in.stream.Use(t, p.Type == aclnn.OutputType); err != nil {
			panic(err)
		}
	}
	switch p.Type {
	case aclnn.TensorType, aclnn.OutputType:
		return d.tensor(rt.As[*rt.Tensor](v))
	case aclnn.TensorsType:
		return d.tensors(rt.As[[]*rt.Tensor](v))
	case aclnn.ScalarType:
		return d.scalar(widest(rt.As[rt.Scalar](v)))
	case aclnn.IntsType:
		return array(d, &acl.ints, rt.As[[]int](v))
	case aclnn.BoolsType:
		return array(d, &acl.bools, rt.As[[]bool](v))
	case aclnn.FloatsType:
		floats := make([]float32, v.Len())
		for i := range floats {
			floats[i] = float32(rt.As[rt.Scalar](v.Index(i)).Float())
		}
		return array(d, &acl.floats, floats)
	}
	text := rt.As[string](v)
	if strings.ContainsRune(text, 0) {
		panic(rt.ErrValue.Errorf("a C string cannot hold a zero byte"))
	}
	first := &[]byte(text + "\x00")[0]
	in.pinner.Pin(first)
	return uintptr(unsafe.Pointer(first))
}

// widest returns a number as an element that loses nothing.
func widest(s rt.Scalar) (rt.DType, []byte) {
	dtype, bits := rt.Int64, uint64(s.Int())
	switch s.Type() {
	case rt.BoolType:
		dtype = rt.Bool
	case rt.FloatType:
		dtype, bits = rt.Float64, math.Float64bits(s.Float())
	}
	return dtype, binary.LittleEndian.AppendUint64(nil, bits)
}
