package paddletarget

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/goopgen/go-opgen/emit"
	"github.com/goopgen/go-opgen/internal/lists"
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/paddle"
)

// Parsed returns the job for a *.parsed.yaml file. It has one op a line, as JSON, which YAML reads as it is.
func Parsed(ops []*paddle.Op, path string) emit.Job {
	return emit.Job{Path: path, Render: func() ([]byte, error) {
		text := bytes.NewBufferString("# " + emit.Header + "\n")
		if len(ops) == 0 {
			text.WriteString("[]\n")
		}
		encoder := json.NewEncoder(text)
		encoder.SetEscapeHTML(false)
		for _, op := range ops {
			text.WriteString("- ")
			if err := encoder.Encode(parseOp(op)); err != nil {
				return nil, err
			}
		}
		return text.Bytes(), nil
	}}
}

// The keys and their values are those of Paddle's parse_op.py.
type (
	parsedOp struct {
		Name          string              `json:"name"`
		Inputs        []parsedParam       `json:"inputs"`
		Attrs         []parsedParam       `json:"attrs"`
		Outputs       []parsedParam       `json:"outputs"`
		NoNeedBuffer  []string            `json:"no_need_buffer"`
		DataTransform map[string][]string `json:"data_transform"`
		SupportTensor []string            `json:"support_tensor"`
		Traits        []string            `json:"traits"`
		Interfaces    []string            `json:"interfaces"`
		*parsedBase
		Invoke    map[string]string `json:"invoke,omitempty"`
		Composite map[string]string `json:"composite,omitempty"`
		Backward  *string           `json:"backward"`
		Forward   *parsedForward    `json:"forward,omitempty"`
	}

	// parsedBase has the keys that an op lacks if it only calls others.
	parsedBase struct {
		Kernel    *parsedKernel  `json:"kernel,omitempty"`
		InferMeta map[string]any `json:"infer_meta,omitempty"`
		InPlace   ordered        `json:"inplace"`
		View      ordered        `json:"view"`
	}

	parsedForward struct {
		Name    string        `json:"name"`
		Inputs  []parsedParam `json:"inputs"`
		Attrs   []parsedParam `json:"attrs"`
		Outputs []parsedParam `json:"outputs"`
	}

	parsedParam struct {
		Type         paddle.Type      `json:"typename"`
		Name         string           `json:"name"`
		Default      string           `json:"default_value,omitempty"`
		DataType     string           `json:"data_type,omitempty"`
		Size         string           `json:"size,omitempty"`
		Optional     *bool            `json:"optional,omitempty"`
		Intermediate *bool            `json:"intermediate,omitempty"`
		NoNeedBuffer *bool            `json:"no_need_buffer,omitempty"`
		Transform    *parsedTransform `json:"data_transform,omitempty"`
	}

	parsedTransform struct {
		Skip      *bool `json:"skip_trans_args,omitempty"`
		KeepDType *bool `json:"support_trans_dtype,omitempty"`
	}

	parsedKernel struct {
		Func         []string      `json:"func"`
		Param        []any         `json:"param"`
		Backend      *parsedChoice `json:"backend"`
		Layout       *parsedChoice `json:"layout"`
		DataType     *parsedChoice `json:"data_type"`
		Dispatch     ordered       `json:"dispatch"`
		ForceBackend *string       `json:"force_backend"`
	}

	parsedChoice struct {
		Ordered    bool     `json:"ordered"`
		Candidates []string `json:"candidates"`
		ToComplex  []bool   `json:"to_complex_flag,omitempty"`
	}
)

// ordered is an object whose readers depend on the order of its keys, which are plain names.
type ordered []member

type member struct {
	key   string
	value any
}

func (o ordered) MarshalJSON() ([]byte, error) {
	if o == nil {
		return []byte("null"), nil
	}
	members := make([]string, len(o))
	for i, m := range o {
		value, err := json.Marshal(m.value)
		if err != nil {
			return nil, err
		}
		members[i] = `"` + m.key + `":` + string(value)
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

func paramNames(params []*paddle.Param) []string {
	if params == nil {
		return nil
	}
	return lists.Map(params, func(p *paddle.Param) string { return p.Name })
}

func orNull(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

func parseOp(op *paddle.Op) *parsedOp {
	parsed := &parsedOp{
		Name:          op.Name,
		Inputs:        lists.Map(op.Inputs, func(p *paddle.Param) parsedParam { return parseInput(op, p) }),
		Attrs:         lists.Map(op.Attrs, parseAttr),
		Outputs:       lists.Map(op.Outputs, parseOutput),
		NoNeedBuffer:  paramNames(op.NoNeedBuffer),
		SupportTensor: op.SupportTensor, Traits: op.Traits, Interfaces: op.Interfaces,
		Backward: orNull(op.Backward.Name),
	}
	if t := op.Transform; t != nil {
		parsed.DataTransform = map[string][]string{}
		for key, params := range map[string][]*paddle.Param{"skip_transform": t.Skip, "support_trans_dtype": t.KeepDType} {
			if params != nil {
				parsed.DataTransform[key] = paramNames(params)
			}
		}
	}
	if op.Invoke == nil && (op.Composite == nil || op.Kernel != nil) {
		parsed.parsedBase = &parsedBase{parseKernel(op.Kernel), parseInferMeta(op.InferMeta), parsePairs(op.InPlace), parsePairs(op.View)}
	}
	if op.Invoke != nil {
		parsed.Invoke = map[string]string{"func": op.Invoke.Text, "args": strings.TrimSpace(op.Invoke.Inside())}
	}
	if op.Composite != nil {
		parsed.Composite = map[string]string{"func_name": op.Composite.Text, "func_args": op.Composite.Inside()}
	}
	if f := op.Forward; f != nil {
		parsed.Forward = &parsedForward{f.Name, lists.Map(f.Inputs, typeAndName), lists.Map(f.Attrs, typeAndName), lists.Map(f.Outputs, typeAndName)}
	}
	return parsed
}

func typeAndName(p *paddle.Param) parsedParam { return parsedParam{Type: p.Type, Name: p.Name} }

func parseInput(op *paddle.Op, p *paddle.Param) parsedParam {
	parsed := typeAndName(p)
	parsed.Optional, parsed.NoNeedBuffer, parsed.Transform = &p.Optional, new(slices.Contains(op.NoNeedBuffer, p)), new(parsedTransform)
	if t := op.Transform; t != nil {
		*parsed.Transform = parsedTransform{new(slices.Contains(t.Skip, p)), new(slices.Contains(t.KeepDType, p))}
	}
	return parsed
}

func parseAttr(p *paddle.Param) parsedParam {
	parsed := typeAndName(p)
	if p.Default != nil {
		parsed.Default = p.Default.Source.Name
		if member, ok := p.Default.Member(p.Type); ok {
			parsed.Default = string(p.Type) + "::" + member
		}
	}
	if item, isList := itemType(p.Type); p.Type.IsScalar() || p.Type == paddle.IntArray {
		if parsed.DataType = item.Name; isList {
			parsed.DataType = stdVector.Name + "<" + strings.TrimPrefix(item.Name, "paddle::experimental::") + ">"
		}
	}
	return parsed
}

func parseOutput(p *paddle.Param) parsedParam {
	parsed := typeAndName(p)
	if parsed.Optional, parsed.Intermediate = &p.Optional, &p.Intermediate; p.Size != nil {
		parsed.Size = p.Size.Source.Name
	}
	return parsed
}

func parsePairs(pairs []paddle.Pair) (byOutput ordered) {
	for _, pair := range pairs {
		byOutput = append(byOutput, member{pair.Out.Name, pair.In.Name})
	}
	return byOutput
}

// paramValue gives a constant among a function's params the type that YAML would.
func paramValue(param opgen.Ident) any {
	if _, err := strconv.ParseFloat(param.Name, 64); param.Name == "true" || param.Name == "false" || err == nil && json.Valid([]byte(param.Name)) {
		return json.RawMessage(param.Name)
	}
	return param.Name
}

func parseInferMeta(infer *paddle.InferMeta) map[string]any {
	if infer == nil {
		return nil
	}
	parsed := map[string]any{"func": infer.Func.Name, "param": lists.Map(infer.Params, paramValue)}
	for _, other := range infer.Others {
		parsed[other.Key] = other.Value
	}
	return parsed
}

func parseKernel(k *paddle.Kernel) *parsedKernel {
	if k == nil {
		return nil
	}
	parsed := &parsedKernel{
		Param:   lists.Map(k.Params, paramValue),
		Backend: parseChoice(k.Backend), Layout: parseChoice(k.Layout), DataType: parseChoice(k.DataType),
		ForceBackend: orNull(k.ForceBackend.Name),
	}
	if k.DataType != nil {
		parsed.DataType.ToComplex = lists.Map(k.DataType.Candidates, func(c paddle.Candidate) bool { return c.Complex })
	}
	for _, f := range k.Funcs {
		var kinds [][]paddle.TensorKind
		if f.Inputs != nil {
			kinds = [][]paddle.TensorKind{f.Inputs, append([]paddle.TensorKind{}, f.Outputs...)}
		}
		parsed.Func, parsed.Dispatch = append(parsed.Func, f.Name), append(parsed.Dispatch, member{f.Name, kinds})
	}
	return parsed
}

func parseChoice(c *paddle.Choice) *parsedChoice {
	if c == nil {
		return nil
	}
	return &parsedChoice{Ordered: c.Ordered, Candidates: lists.Map(c.Candidates, func(c paddle.Candidate) string { return c.Name })}
}
