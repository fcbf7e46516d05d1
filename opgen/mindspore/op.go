package mindspore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

const deprecatedPrefix = "deprecated_"

type opReader struct {
	op     *opgen.Op
	report *opgen.Report

	bounded  bool
	patterns map[*opgen.Arg]opgen.Ident
	shapes   map[*opgen.Return]opgen.Ident
}

// readOp also returns the aclnn key, which can be checked only once the op is finished.
func readOp(entry yamlfile.Node, deprecated bool, r *opgen.Report) (*opgen.Op, yamlfile.Node) {
	fields := entry.Fields("args", "returns", "args_signature", "class", "function", "dispatch",
		"view", "graph_view", "bprop_expander", "labels", "doc", "elements", "infer", "grad", "non-differentiable", "aclnn")
	op := &opgen.Op{
		Name:              entry.Key.Name,
		Pos:               entry.Key.Pos,
		Doc:               docText(fields.Get("doc")),
		Deprecated:        deprecated,
		Infer:             fields.Get("infer").Bool(false),
		NonDifferentiable: fields.Get("non-differentiable").Bool(false),
		View:              fields.Get("view").Bool(false),
		GraphView:         fields.Get("graph_view").Bool(false),
		BpropExpander:     fields.Get("bprop_expander").Bool(true),
	}
	if deprecated {
		op.Name = deprecatedPrefix + op.Name
	}
	o := opReader{op: op, report: r}
	o.readNames(fields.Get("class"), fields.Get("function"))
	op.Elements = o.elementList(fields.Get("elements"))
	o.readArgs(fields.Require("args"))
	o.readSignature(fields.Get("args_signature"))
	o.readReturns(fields.Require("returns"))
	o.readDispatch(fields.Get("dispatch"))
	o.readLabels(fields.Get("labels"))
	o.readGrads(fields.Get("grad"))
	if o.patterns != nil || o.shapes != nil || o.bounded {
		op.SetShapes(o.patterns, o.shapes, r)
	}
	return op, fields.Get("aclnn")
}

func (o *opReader) readNames(classNode, functionNode yamlfile.Node) {
	op := o.op
	class, function := classNode.Fields("name", "disable"), functionNode.Fields("name", "disable")
	op.Class = opgen.Ident{Name: opgen.ClassName(op.Name), Pos: op.Pos}
	if op.Deprecated {
		op.NoClass = true
		return
	}
	op.NoClass = class.Get("disable").Bool(false)
	if name, ok := class.Get("name").Text(); ok {
		op.Class = name
	}
	if !function.Get("disable").Bool(false) {
		op.Function = opgen.Ident{Name: op.Name, Pos: op.Pos}
		if name, ok := function.Get("name").Text(); ok {
			op.Function = name
		}
	}
}

// arg returns the arg that a key refers to, or reports that there is none.
func (o *opReader) arg(key string, name opgen.Ident) *opgen.Arg {
	return findArg(o.op, key+" of "+o.op.Name, name, o.report)
}

func findArg(op *opgen.Op, referrer string, name opgen.Ident, r *opgen.Report) *opgen.Arg {
	arg := op.Arg(name.Name)
	if arg == nil {
		r.Errorf(name.Pos, "%s names %q, which is not one of its args", referrer, name.Name).Suggest(name.Name, op.ArgNames())
	}
	return arg
}

func (o *opReader) readSignature(node yamlfile.Node) {
	fields := node.Fields("rw_write", "rw_read", "rw_ref", "dtype_group")
	for _, access := range []opgen.Access{opgen.Read, opgen.Ref, opgen.Write} {
		list := fields.Get("rw_" + string(access))
		for _, name := range list.Names() {
			if arg := o.arg(list.Key.Name, name); arg != nil {
				arg.Access = access
			}
		}
	}

	var grouped []*opgen.Arg
	for _, names := range o.groupNames(fields.Get("dtype_group")) {
		var group []*opgen.Arg
		for _, name := range names {
			switch arg := o.arg("dtype_group", name); {
			case arg == nil:
			case slices.Contains(grouped, arg):
				o.report.Errorf(name.Pos, "dtype_group of %s names %s twice", o.op.Name, arg.Name).Hintf("an arg can be in one group only")
			default:
				group, grouped = append(group, arg), append(grouped, arg)
			}
		}
		o.op.Groups = append(o.op.Groups, group)
	}
}

var parenthesized = regexp.MustCompile(`\(([^()]*)\)`)

// groupNames reads "(a, b), (c, d)". It also takes lists, and one bare group.
func (o *opReader) groupNames(node yamlfile.Node) (groups [][]opgen.Ident) {
	var bare []opgen.Ident
	for _, item := range node.Items() {
		if item.IsList() {
			groups = append(groups, item.Names())
			continue
		}
		text, _ := item.Text()
		if !strings.ContainsAny(text.Name, "()") {
			bare = append(bare, yamlfile.SplitNames(text)...)
			continue
		}
		if strings.Trim(parenthesized.ReplaceAllString(text.Name, ""), ", \n") != "" {
			o.report.Errorf(text.Pos, "dtype_group of %s is malformed", o.op.Name).Hintf(`write it as "(a, b), (c, d)", in quotes if it is inside { } or [ ]`)
			return nil
		}
		for _, match := range parenthesized.FindAllStringSubmatchIndex(text.Name, -1) {
			groups = append(groups, yamlfile.SplitNames(text.Slice(match[2], match[3])))
		}
	}
	if bare != nil {
		groups = append(groups, bare)
	}
	return groups
}

func (o *opReader) readDispatch(node yamlfile.Node) {
	if !node.Exists() {
		return
	}
	fields := node.Fields("enable", "is_comm_op", "CPU", "GPU", "Ascend")
	dispatch := &opgen.Dispatch{Enabled: fields.Get("enable").Bool(false), Comm: fields.Get("is_comm_op").Bool(false)}
	for _, device := range opgen.Devices {
		switch route, ok := fields.Get(device.String()).Text(); {
		case !ok || route.Name == "default":
		case strings.EqualFold(route.Name, "None"):
			dispatch.Routes[device].Unsupported = true
		case opgen.IsIdentifier(route.Name):
			dispatch.Routes[device].Custom = route.Name
		default:
			o.report.Errorf(route.Pos, "%q cannot be the name of a customisation", route.Name).Hintf("write None, default or an identifier")
		}
	}
	o.op.Dispatch = dispatch
}

func (o *opReader) readLabels(node yamlfile.Node) {
	for _, entry := range o.unique(node, "label") {
		text, ok := entry.Expression()
		if !ok {
			continue
		}
		value := opgen.ParseValue(text.Name)
		if value == nil {
			value = opgen.String(text.Name)
		}
		o.op.Labels = append(o.op.Labels, opgen.Label{Ident: entry.Key, Value: value})
	}
}

// unique returns the entries of a mapping of names, and reports repeated ones.
func (o *opReader) unique(node yamlfile.Node, what string) []yamlfile.Node {
	entries := node.Entries()
	if len(entries) > opgen.MaxArgs {
		o.report.Errorf(node.Key.Pos, "%s has %d %ss", o.op.Name, len(entries), what).Hintf("the limit is %d", opgen.MaxArgs)
		return nil
	}
	kept := entries[:0]
	for _, entry := range entries {
		i := slices.IndexFunc(kept, func(e yamlfile.Node) bool { return e.Key.Name == entry.Key.Name })
		if i < 0 {
			kept = append(kept, entry)
			continue
		}
		o.report.Errorf(entry.Key.Pos, "%s of %s is already defined on line %d", what+" "+entry.Key.Name, o.op.Name, kept[i].Key.Pos.Line).
			Hintf("rename or remove one of them")
	}
	return kept
}
