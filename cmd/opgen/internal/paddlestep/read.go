package paddlestep

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/paddle"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// inputs has what a step's files say, by their paths.
type inputs struct {
	ops      map[string]*[]*paddle.Op
	excludes map[string]*[]opgen.Ident
	compats  paddle.Compats
	versions []*paddle.Version
}

func (s *Step) read(r *opgen.Report) (*inputs, error) {
	in := &inputs{ops: map[string]*[]*paddle.Op{}, excludes: map[string]*[]opgen.Ident{}}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	read := func(path string, take func([]yamlfile.Node)) {
		if path == "" {
			return
		}
		group.Go(func() error {
			file, err := yamlfile.ReadFile(path)
			if err == nil {
				documents, _ := yamlfile.Parse(file, r)
				take(documents)
			}
			return err
		})
	}
	read(s.Compat, func(documents []yamlfile.Node) { in.compats.Read(documents, r) })
	for _, set := range s.Sets {
		for _, path := range slices.Concat(set.Specs, set.Related) {
			ops := new([]*paddle.Op)
			in.ops[path] = ops
			read(path, func(documents []yamlfile.Node) { *ops = paddle.ReadOps(documents, r) })
		}
		for _, path := range set.Excludes {
			names := new([]opgen.Ident)
			in.excludes[path] = names
			read(path, func(documents []yamlfile.Node) { *names = paddle.ReadNames(documents, r) })
		}
	}
	read(s.Version, func(documents []yamlfile.Node) { in.versions = paddle.ReadVersions(documents, r) })
	return in, group.Wait()
}
