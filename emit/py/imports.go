package py

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// importWidth is where isort and ruff wrap an import, by default.
const importWidth = 88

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
			p.importsFrom(module, plain[module], aliased[module])
		}
	}
}

// importsFrom gives each alias a statement of its own, as isort does.
func (p *printer) importsFrom(module string, plain, aliased []string) {
	statements := slices.Collect(slices.Chunk(aliased, 1))
	if len(plain) > 0 {
		statements = append(statements, sortNames(plain, strings.ToLower))
	}
	slices.SortStableFunc(statements, func(a, b []string) int {
		first, _, _ := strings.Cut(a[0], " ")
		second, _, _ := strings.Cut(b[0], " ")
		return cmp.Or(keyOf(first, strings.ToLower).compare(keyOf(second, strings.ToLower)), strings.Compare(a[0], b[0]))
	})
	for _, names := range statements {
		p.importFrom(module, names)
	}
}

func (p *printer) importFrom(module string, names []string) {
	if line := "from " + module + " import " + strings.Join(names, ", "); len(line) <= importWidth {
		p.Line(line)
		return
	}
	p.Write("from ", module, " import ")
	p.List("(", ")", len(names), false, func(i int) { p.Write(names[i]) })
	p.Line()
}
