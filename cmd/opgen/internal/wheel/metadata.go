package wheel

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/mail"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// A Project is the table of that name in pyproject.toml.
type Project struct {
	Name, Version, Description string
	Readme, License            string
	LicenseFiles               []string `toml:"license-files"`
	RequiresPython             string   `toml:"requires-python"`
	Authors, Maintainers       []struct{ Name, Email string }
	Keywords, Classifiers      []string
	URLs                       map[string]string
	Dependencies               []string
	Extras                     map[string][]string `toml:"optional-dependencies"`
	Dynamic                    []string

	dir string
}

// ReadProject reads the pyproject.toml in a folder. The library gives the name if that does not, and
// a version other than "" overrides it. A key that no wheel of ours could honour is an error.
func ReadProject(dir, library, version string) (*Project, error) {
	path := filepath.Join(dir, "pyproject.toml")
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var file struct{ Project Project }
	err = toml.NewDecoder(bytes.NewReader(bytes.TrimPrefix(text, []byte("\ufeff")))).DisallowUnknownFields().Decode(&file)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		err = nil
		for _, key := range unknown.Errors {
			if line, column := key.Position(); key.Key()[0] == "project" {
				err = errors.Join(err, fmt.Errorf("%s:%d:%d: opgen cannot put %s in a wheel", path, line, column, strings.Join(key.Key(), ".")))
			}
		}
	} else if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := malformed.Position()
		err = fmt.Errorf("%s:%d:%d: %w", path, line, column, err)
	}
	p := &file.Project
	for _, key := range p.Dynamic {
		if key != "version" || version == "" {
			err = errors.Join(err, fmt.Errorf("%s: %s is dynamic, but only a version can be, given with --version", path, key))
		}
	}
	p.dir, p.Name, p.Version = dir, cmp.Or(p.Name, strings.Trim(library, "_")), cmp.Or(version, p.Version, "0.0.0")
	return p, cmp.Or(err, p.check())
}

var (
	projectName = regexp.MustCompile(`^(?i)[a-z0-9]([a-z0-9._-]*[a-z0-9])?$`)
	separators  = regexp.MustCompile(`[-_.]+`)
	// normalVersion is PEP 440's canonical form, which a wheel's file name needs.
	normalVersion = regexp.MustCompile(`^([1-9]\d*!)?(0|[1-9]\d*)(\.(0|[1-9]\d*))*((a|b|rc)(0|[1-9]\d*))?(\.post(0|[1-9]\d*))?(\.dev(0|[1-9]\d*))?(\+[a-z0-9]+(\.[a-z0-9]+)*)?$`)
)

func (p *Project) check() error {
	if !projectName.MatchString(p.Name) {
		return fmt.Errorf("a wheel cannot be named %q: give pyproject.toml a name that starts and ends with a letter or digit", p.Name)
	}
	if !normalVersion.MatchString(p.Version) {
		return fmt.Errorf("a wheel cannot have the version %q: write one like 1.2.0, 1.2.0rc1 or 1.2.0+cpu, in pyproject.toml or with --version", p.Version)
	}
	return nil
}

func (p *Project) stem() string {
	return separators.ReplaceAllString(strings.ToLower(p.Name), "_") + "-" + p.Version
}

// distInfo returns the files that describe the project, by their paths in the folder of that name.
func (p *Project) distInfo() (map[string][]byte, error) {
	var text bytes.Buffer
	field := func(name string, values ...string) {
		for _, value := range values {
			if value = strings.Join(strings.Fields(value), " "); value != "" {
				fmt.Fprintf(&text, "%s: %s\n", name, value)
			}
		}
	}
	field("Metadata-Version", "2.4")
	field("Name", p.Name)
	field("Version", p.Version)
	field("Summary", p.Description)
	field("Keywords", strings.Join(p.Keywords, ","))
	field("License-Expression", p.License)
	field("Classifier", p.Classifiers...)
	field("Requires-Python", cmp.Or(p.RequiresPython, ">=3.11"))
	field("Requires-Dist", p.Dependencies...)
	for i, role := range []string{"Author", "Maintainer"} {
		var names, addresses []string
		for _, person := range [][]struct{ Name, Email string }{p.Authors, p.Maintainers}[i] {
			if person.Email == "" {
				names = append(names, person.Name)
			} else {
				addresses = append(addresses, (&mail.Address{Name: person.Name, Address: person.Email}).String())
			}
		}
		field(role, strings.Join(names, ", "))
		field(role+"-email", strings.Join(addresses, ", "))
	}
	for _, label := range slices.Sorted(maps.Keys(p.URLs)) {
		field("Project-URL", label+", "+p.URLs[label])
	}
	for _, extra := range slices.Sorted(maps.Keys(p.Extras)) {
		name := separators.ReplaceAllString(strings.ToLower(extra), "-")
		field("Provides-Extra", name)
		for _, requirement := range p.Extras[extra] {
			requirement, marker, conditional := strings.Cut(requirement, ";")
			if conditional {
				marker = "(" + strings.TrimSpace(marker) + ") and "
			}
			field("Requires-Dist", fmt.Sprintf("%s ; %sextra == %q", requirement, marker, name))
		}
	}

	files := map[string][]byte{}
	for _, pattern := range p.LicenseFiles {
		paths, err := fs.Glob(os.DirFS(p.dir), pattern)
		if len(paths) == 0 {
			err = fmt.Errorf("license-files: %q matches no file", pattern)
		}
		for i := 0; i < len(paths) && err == nil; i++ {
			field("License-File", paths[i])
			files["licenses/"+paths[i]], err = os.ReadFile(filepath.Join(p.dir, paths[i]))
		}
		if err != nil {
			return nil, err
		}
	}
	if p.Readme != "" {
		readme, err := os.ReadFile(filepath.Join(p.dir, p.Readme))
		if err != nil {
			return nil, err
		}
		field("Description-Content-Type", cmp.Or(map[string]string{".md": "text/markdown", ".rst": "text/x-rst"}[strings.ToLower(filepath.Ext(p.Readme))], "text/plain"))
		text.WriteString("\n" + string(readme))
	}
	files["METADATA"] = text.Bytes()
	return files, nil
}
