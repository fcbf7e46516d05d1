package ascend

import (
	rt "github.com/goopgen/go-opgen/runtime"
	"github.com/goopgen/go-opgen/runtime/aclnn"
)

// The runtime's own kernels are the vendor's operators.

func (*npu) Copy(s *rt.Stream, dst, src *rt.Tensor) error {
	return aclnn.Run(s, "aclnnInplaceCopy", aclnn.Output(dst), aclnn.Tensor(src))
}

func (n *npu) Fill(s *rt.Stream, dst *rt.Tensor, element []byte) error {
	return n.invoke(s, "aclnnInplaceFillScalar", func(in *invocation) error {
		err := in.pass(aclnn.Output(dst))
		in.word(in.descriptors.scalar(dst.DType(), element))
		return err
	})
}

func (*npu) Add(s *rt.Stream, dst, src *rt.Tensor) error {
	return aclnn.Run(s, "aclnnInplaceAdd", aclnn.Output(dst), aclnn.Tensor(src), aclnn.Scalar(1))
}

func (*npu) Sum(s *rt.Stream, dst, src *rt.Tensor) error {
	var axes []int
	for axis, n := range dst.Shape() {
		if n == 1 {
			axes = append(axes, axis)
		}
	}
	return aclnn.Run(s, "aclnnReduceSum", aclnn.Tensor(src), aclnn.Ints(axes), aclnn.Bool(true), aclnn.DType(dst.DType()), aclnn.Output(dst))
}
