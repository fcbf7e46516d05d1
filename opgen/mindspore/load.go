// Package mindspore reads MindSpore's op YAML, with opgen's own keys, into the
// model. It is opgen's native spec format; docs/specs.md describes it.
package mindspore

import (
	"maps"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// Load reads the files of one library. Its formulas are still to be linked, by
// [opgen.Library.LinkGrads]; then it is sound if r has no errors.
//
// What an entry is follows from its content, so files may be laid out in any
// way. Only three folder names have a meaning: deprecated, function_doc and
// method_doc. A document that is a list is in another dialect, and goes to lists with the rest of its kind.
func Load(name string, files []*opgen.File, lists func([]yamlfile.Node) []*opgen.Op, r *opgen.Report) *opgen.Library {
	parts := make([]part, len(files))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(files)); i = next.Add(1) - 1 {
				parts[i] = readFile(files[i], r)
			}
		})
	}
	workers.Wait()

	lib := &opgen.Library{Name: name}
	all := part{aclnnCalls: map[*opgen.Op]opgen.Ident{}}
	for _, p := range parts {
		lib.Ops = append(lib.Ops, p.ops...)
		all.lists = append(all.lists, p.lists...)
		all.apis = append(all.apis, p.apis...)
		all.docs = append(all.docs, p.docs...)
		all.symbols = append(all.symbols, p.symbols...)
		maps.Copy(all.aclnnCalls, p.aclnnCalls)
		all.unreadable = all.unreadable || p.unreadable
	}
	if all.lists != nil && !all.unreadable {
		lib.Ops = append(lib.Ops, lists(all.lists)...)
	}
	lib.Finish(r)

	// References into a file that did not parse would only add false reports.
	if lib.Partial = all.unreadable; !lib.Partial {
		linkAPIs(lib, all.apis, r)
		attachDocs(lib, all.docs, r)
		setAclnnCalls(lib, all.aclnnCalls, all.symbols, r)
	}
	if len(lib.Callable()) == 0 && r.Errors() == 0 {
		r.Errorf(opgen.Pos{}, "the specs define no op").Hintf("specs are .yaml or .yml files; %d were found", len(files))
	}
	return lib
}

// A part is what one file holds.
type part struct {
	ops         []*opgen.Op
	lists, apis []yamlfile.Node
	docs        []doc
	symbols     []yamlfile.Node
	aclnnCalls  map[*opgen.Op]opgen.Ident
	unreadable  bool
}

func (p *part) addOp(entry yamlfile.Node, deprecated bool, r *opgen.Report) {
	op, aclnn := readOp(entry, deprecated, r)
	p.ops = append(p.ops, op)
	if text, ok := aclnn.Text(); ok {
		if p.aclnnCalls == nil {
			p.aclnnCalls = map[*opgen.Op]opgen.Ident{}
		}
		p.aclnnCalls[op] = text
	}
}

func readFile(file *opgen.File, r *opgen.Report) (p part) {
	documents, ok := yamlfile.Parse(file, r)
	if ok && len(documents) == 0 {
		r.Warnf(opgen.Pos{File: file, Line: 1, Col: 1}, "the file is empty").Hintf("write an op in it, or remove it")
	}
	p.unreadable = !ok
	folder := folderName(file.Path)
	for _, document := range documents {
		if document.IsList() {
			p.lists = append(p.lists, document)
			continue
		}
		for _, entry := range document.Entries() {
			switch {
			case strings.HasPrefix(entry.Key.Name, "."): // a home for anchors
			case entry.IsScalar() && strings.HasPrefix(entry.String(), "aclnn"):
				p.symbols = append(p.symbols, entry)
			case entry.Has("args") || entry.Has("returns"):
				p.addOp(entry, folder == "deprecated", r)
			case entry.Has("description") || strings.HasSuffix(folder, "doc") && entry.IsMapping():
				p.docs = append(p.docs, readDoc(entry, folder))
			case entry.IsList() || entry.Has("op_yaml") || entry.Has("alias") || entry.Has("interface"):
				p.apis = append(p.apis, entry)
			default:
				p.addOp(entry, folder == "deprecated", r)
			}
		}
	}
	return p
}

// folderName returns the name of the folder that holds path, however path was spelled.
func folderName(path string) string {
	name := filepath.Base(filepath.Dir(path))
	if name == "." || name == ".." {
		if absolute, err := filepath.Abs(path); err == nil {
			return filepath.Base(filepath.Dir(absolute))
		}
	}
	return name
}
