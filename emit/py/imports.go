package py

import (
	"maps"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/emit/internal/layout"
)

// imports gathers the symbols that a module uses.
type imports struct {
	plain   map[string]Symbol // by their own names
	aliased map[Symbol]string
	taken   map[string]bool // every name that any scope binds, and every alias
}

func (im *imports) reserve(body []Stmt) {
	for _, s := range body {
		for _, name := range boundNames(s) {
			im.taken[name] = true
		}
		switch s := s.(type) {
		case *Class:
			im.reserve(s.Body)
		case *Func:
			for _, param := range s.Params {
				im.taken[param.Name] = true
			}
			im.reserve(s.Body)
		}
	}
}

// spell returns the name under which s can be reached here.
func (p *printer) spell(s Symbol) string {
	im := &p.imports
	if im.plain == nil {
		im.plain, im.aliased = map[string]Symbol{}, map[Symbol]string{}
	}
	owner, imported := im.plain[s.Name]
	shadowed := slices.ContainsFunc(p.scopes, func(scope map[string]bool) bool { return scope[s.Name] })
	if !shadowed && (!imported || owner == s) {
		im.plain[s.Name] = s
		return s.Name
	}
	if im.aliased[s] == "" {
		alias := "_" + s.Name
		for im.taken[alias] {
			alias += "_"
		}
		im.aliased[s], im.taken[alias] = alias, true
	}
	return im.aliased[s]
}

// print writes the imports, absolute before relative.
func (im *imports) print(p *printer) {
	plain, aliased := map[string][]string{}, map[string][]string{}
	modules := map[string]bool{}
	for _, s := range im.plain {
		if s.Module != builtins {
			plain[s.Module], modules[s.Module] = append(plain[s.Module], s.Name), true
		}
	}
	for s, alias := range im.aliased {
		aliased[s.Module], modules[s.Module] = append(aliased[s.Module], s.Name+" as "+alias), true
	}
	for _, relative := range []bool{false, true} {
		group := slices.DeleteFunc(slices.Sorted(maps.Keys(modules)), func(m string) bool { return strings.HasPrefix(m, ".") != relative })
		if len(group) > 0 {
			p.separate()
		}
		for _, module := range group {
			p.importFrom(module, sortedImports(plain[module]))
			for _, name := range sortedImports(aliased[module]) {
				p.importFrom(module, []string{name})
			}
		}
	}
}

func (p *printer) importFrom(module string, names []string) {
	if len(names) == 0 {
		return
	}
	if line := "from " + module + " import " + strings.Join(names, ", "); len(line) <= layout.Width {
		p.Line(line)
		return
	}
	p.Write("from ", module, " import ")
	p.List("(", ")", len(names), false, func(i int) { p.Write(names[i]) })
	p.Line()
}

func sortedImports(names []string) []string {
	return slices.Sorted(slices.Values(names))
}
