package mindspore

import (
	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// setAclnnCalls gives each op whose Ascend call is generated that call: from its own
// spec, or else from the table by class, or else from its class's name.
func setAclnnCalls(lib *opgen.Library, stated map[*opgen.Op]opgen.Ident, table []yamlfile.Node, r *opgen.Report) {
	byClass := map[string]opgen.Ident{}
	for _, entry := range table {
		text, _ := entry.Text()
		earlier, repeated := byClass[entry.Key.Name]
		switch {
		case !repeated || earlier.Name == text.Name:
		case hasParams(earlier) && !hasParams(text):
			continue // so a file of one's own can add to MindSpore's table, wherever it lies
		case hasParams(earlier) == hasParams(text):
			r.Warnf(entry.Key.Pos, "%s is repeated; this one replaces that at %v", entry.Key.Name, earlier.Pos).Hintf("remove one of them")
		}
		byClass[entry.Key.Name] = text
	}
	for _, op := range lib.Callable() {
		own, isStated := stated[op]
		listed, isListed := byClass[op.Class.Name]
		switch generated := !op.View && (op.Dispatch == nil || op.Dispatch.Routes[opgen.Ascend] == opgen.Route{}); {
		case isStated && !generated:
			r.Errorf(own.Pos, "%s has an aclnn call, but is a view, or its dispatch says otherwise for Ascend", op.Name).Hintf("remove one of the two")
		case isStated:
			op.SetAclnn(own, r)
		case !generated:
		case isListed && (op.Dispatch != nil || hasParams(listed)):
			op.SetAclnn(listed, r)
		case op.Dispatch != nil && opgen.IsIdentifier(op.Class.Name):
			op.SetAclnn(opgen.Ident{Name: "aclnn" + op.Class.Name, Pos: op.Pos}, r)
		}
	}
}

func hasParams(call opgen.Ident) bool { return !opgen.IsIdentifier(call.Name) }
