package paddletarget

import (
	"slices"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/emit/cpp"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

var kernelSignature = compat("KernelSignature")

func mappingFile(operators []*paddle.Operator, sparse bool) *cpp.File {
	namespace := &cpp.Namespace{Name: "phi"}
	file := &cpp.File{Comment: emit.Header, Decls: []cpp.Decl{namespace}}
	for _, o := range operators {
		if o.ManualSignature {
			continue
		}
		if o.Name != o.KernelName {
			file.Decls = append(file.Decls, macro(compat("PD_REGISTER_BASE_KERNEL_NAME"), name(o.Name), name(o.KernelName)))
		}
		if o.Op.HasKernel() {
			m := newMapping(o, sparse)
			namespace.Decls = append(namespace.Decls, m.listing(), m.function())
			file.Decls = append(file.Decls, macro(compat("PD_REGISTER_ARG_MAPPING_FN"), name(o.Name), name("phi::"+m.name())))
		}
	}
	return file
}

// A mapping has what an operator's kernel takes.
type mapping struct {
	*paddle.Operator
	sparse bool
	inputs []*paddle.Slot
	attrs  []*paddle.Attribute
}

func newMapping(o *paddle.Operator, sparse bool) mapping {
	return mapping{
		Operator: o,
		sparse:   sparse,
		inputs:   slices.DeleteFunc(slices.Clone(o.Inputs), func(s *paddle.Slot) bool { return !o.Op.GoesToKernel(s.Param) }),
		attrs:    slices.DeleteFunc(slices.Clone(o.Attrs), func(a *paddle.Attribute) bool { return !o.Op.GoesToKernel(a.Param) }),
	}
}

func (m mapping) name() string { return className(m.Operator, "OpArgumentMapping") }

func keys(slots []*paddle.Slot) cpp.Braces {
	list := make(cpp.Braces, len(slots))
	for i, slot := range slots {
		list[i] = cpp.Str(slot.Key())
	}
	return list
}

// listing has every signature that the function can return, as Paddle's tools read them.
func (m mapping) listing() cpp.Decl {
	combinations := []cpp.Braces{{}}
	for _, attr := range m.attrs {
		var longer []cpp.Braces
		for _, start := range combinations {
			for _, source := range append([]string{attr.Alias}, tensorInputs(attr)...) {
				longer = append(longer, append(slices.Clip(start), cpp.Str(source)))
			}
		}
		combinations = longer
	}
	listing := &cpp.Listing{Title: "For get_compat_kernel_signature.py, all that " + m.name() + " returns:"}
	inputs, outputs := keys(m.inputs), keys(m.Outputs)
	for _, kernel := range m.Op.Kernel.Funcs {
		for _, attrs := range combinations {
			listing.Items = append(listing.Items, &cpp.Return{Value: call(kernelSignature, cpp.Str(kernel.Name), inputs, attrs, outputs)})
		}
	}
	return listing
}

func (m mapping) function() cpp.Decl {
	kernel, attrs := m.chooseKernel(), cpp.Braces{}
	_, fixed := kernel.(cpp.Str)
	for _, attr := range m.attrs {
		var source cpp.Expr = cpp.Str(attr.Alias)
		if list := cpp.Str(attr.Tensors); list != "" {
			source = &cpp.Conditional{If: &cpp.Binary{Left: dot(ctx, "InputSize", list), Op: cpp.Greater, Right: cpp.Int(0)}, Then: list, Else: source}
		}
		if tensor := cpp.Str(attr.Tensor); tensor != "" {
			source = &cpp.Conditional{If: dot(ctx, "HasInput", tensor), Then: tensor, Else: source}
		}
		attrs, fixed = append(attrs, source), fixed && attr.Tensor == "" && attr.Tensors == ""
	}
	param := cpp.Param{Type: constRef(compat("ArgumentMappingContext"))}
	if !fixed {
		param.Name = ctx.Name
	}
	// In braces, so that the tools, which look for "KernelSignature(", find only the listing.
	signature := &cpp.Construct{Type: kernelSignature, Braced: true, Args: []cpp.Expr{kernel, keys(m.inputs), attrs, keys(m.Outputs)}}
	return &cpp.Func{Name: m.name(), Type: cpp.FuncType{Params: []cpp.Param{param}, Result: kernelSignature}, Body: []cpp.Stmt{&cpp.Return{Value: signature}}}
}

var kindTests = map[paddle.TensorKind]string{
	paddle.Dense: "IsDenseTensorInput", paddle.SelectedRows: "IsSelectedRowsInput",
	paddle.SparseCOO: "IsSparseCooTensorInput", paddle.SparseCSR: "IsSparseCsrTensorInput",
}

// chooseKernel gives the first kernel that takes the inputs, or for a sparse operator the last.
func (m mapping) chooseKernel() cpp.Expr {
	funcs := slices.Clone(m.Op.Kernel.Funcs)
	if len(funcs) == 1 && !m.sparse {
		return cpp.Str(funcs[0].Name)
	}
	if !m.sparse {
		slices.Reverse(funcs)
	}
	var choice cpp.Expr = cpp.Str("unregistered")
	for _, kernel := range funcs {
		if takes := m.takes(kernel); takes == nil {
			choice = cpp.Str(kernel.Name)
		} else {
			choice = &cpp.Conditional{If: takes, Then: cpp.Str(kernel.Name), Else: choice}
		}
	}
	return choice
}

// takes is nil for a kernel that takes anything.
func (m mapping) takes(kernel paddle.KernelFunc) (all cpp.Expr) {
	for i, input := range m.inputs[:min(len(m.inputs), len(kernel.Inputs))] {
		slot, optional := cpp.Str(input.Key()), input.Optional
		if m.sparse && m.Op.Forward != nil { // no maker gives these slots their keys, or leaves one out
			slot, optional = cpp.Str(input.Alias), false
		}
		fits := dot(ctx, kindTests[kernel.Inputs[i]], slot)
		if optional {
			fits = join(&cpp.Unary{Op: cpp.Not, Of: dot(ctx, "HasInput", slot)}, cpp.Or, fits)
		}
		all = join(all, cpp.And, fits)
	}
	return all
}
