package paddle

import (
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
	"github.com/goopgen/go-opgen/opgen/yamlfile"
)

// A Version is the history of one operator, from op_version.yaml.
type Version struct {
	Op          opgen.Ident
	Checkpoints []Checkpoint
}

// A Checkpoint is one release's changes.
type Checkpoint struct {
	Note    string
	Changes []Change
}

// A Change is to one input, output or attribute, or else to behaviour.
type Change struct {
	Action  string // one of [Actions]
	Name    string
	Comment string
	Default *Expr // of an attribute that is added or modified
}

// Actions are the kinds of [Change].
var Actions = []string{
	"add_input", "delete_input", "modify_input", "add_output", "delete_output", "modify_output",
	"add_attr", "delete_attr", "modify_attr", "fix_bug",
}

// ReadVersions returns the entries of op_version.yaml.
func ReadVersions(documents []yamlfile.Node, r *opgen.Report) (versions []*Version) {
	for _, entry := range entries(documents, r) {
		f := entry.Fields("op", "version")
		version := &Version{Op: readName(f.Require("op"), r)}
		for _, item := range f.Require("version").Items() {
			f := item.Fields("checkpoint", "action")
			checkpoint := Checkpoint{Note: f.Require("checkpoint").String()}
			for _, action := range f.Require("action").Items() {
				checkpoint.Changes = append(checkpoint.Changes, readChanges(action, r)...)
			}
			version.Checkpoints = append(version.Checkpoints, checkpoint)
		}
		versions = append(versions, version)
	}
	return versions
}

func readChanges(node yamlfile.Node, r *opgen.Report) (changes []Change) {
	f := node.Fields(slices.Concat(Actions, []string{"comment", "default"})...)
	for _, action := range Actions {
		if !f.Get(action).Exists() {
			continue
		}
		change := Change{Action: action, Name: given(f.Get(action)).String(), Comment: f.Require("comment").String()}
		if action == "add_attr" || action == "modify_attr" {
			change.Default = readVersionDefault(text(f.Require("default")), r)
		}
		changes = append(changes, change)
	}
	if changes == nil && node.IsMapping() {
		r.Errorf(node.Pos(), "this action does nothing").Hintf("give it one of: %s", strings.Join(Actions, ", "))
	}
	return changes
}

func readVersionDefault(value opgen.Ident, r *opgen.Report) *Expr {
	if value.Name == "True" || value.Name == "False" { // YAML's spelling
		value.Name = strings.ToLower(value.Name)
	}
	e := parseExpr(value, `0.5f or std::string("mean")`, r)
	if e != nil && !e.IsFixed() {
		r.Errorf(e.Source.Pos, "this default is no constant").Hintf(`write it like 0.5f or std::string("mean")`)
	}
	return e
}
