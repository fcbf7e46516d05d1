// Package wheel packs built Python packages as a wheel.
package wheel

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/csv"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strconv"
	"time"

	"github.com/goopgen/go-opgen/emit"
)

// A Wheel is one, in memory.
type Wheel struct {
	Name     string
	Content  []byte
	Obstacle string // the library or symbol version that keeps it from being a manylinux wheel, or ""
}

// Pack makes a wheel of all in a folder. The tag is that of its Python and ABI, as in "cp311-cp311". The same files give the same bytes.
func Pack(dir string, project *Project, pythonTag string) (w Wheel, err error) {
	files, err := readAll(os.DirFS(dir))
	if err != nil {
		return w, err
	}
	platform, obstacle, err := platformTag(files)
	if err != nil {
		return w, err
	}
	info, err := project.distInfo()
	if err != nil {
		return w, err
	}
	tag, infoDir := pythonTag+"-"+platform, project.stem()+".dist-info/"
	info["WHEEL"] = []byte("Wheel-Version: 1.0\nGenerator: opgen\nRoot-Is-Purelib: false\nTag: " + tag + "\n")
	names := slices.Sorted(maps.Keys(files))
	for _, name := range slices.Sorted(maps.Keys(info)) {
		names, files[infoDir+name] = append(names, infoDir+name), info[name]
	}

	var rows [][]string
	for _, name := range names {
		digest := sha256.Sum256(files[name])
		rows = append(rows, []string{name, "sha256=" + base64.RawURLEncoding.EncodeToString(digest[:]), strconv.Itoa(len(files[name]))})
	}
	var record bytes.Buffer
	if err := csv.NewWriter(&record).WriteAll(append(rows, []string{infoDir + "RECORD", "", ""})); err != nil {
		return w, err
	}
	names, files[infoDir+"RECORD"] = append(names, infoDir+"RECORD"), record.Bytes()

	content, err := zipped(names, files)
	return Wheel{project.stem() + "-" + tag + ".whl", content, obstacle}, err
}

func readAll(dir fs.FS) (map[string][]byte, error) {
	files := map[string][]byte{}
	return files, fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.Name() == "__pycache__":
			return fs.SkipDir
		case !entry.IsDir() && path.Base(name) != emit.ManifestName:
			files[name], err = fs.ReadFile(dir, name)
		}
		return err
	})
}

func zipped(names []string, files map[string][]byte) ([]byte, error) {
	var content bytes.Buffer
	archive := zip.NewWriter(&content)
	for _, name := range names {
		header := &zip.FileHeader{Name: name, Method: zip.Deflate, Modified: time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)}
		header.SetMode(0o644)
		entry, err := archive.CreateHeader(header)
		if err == nil {
			_, err = entry.Write(files[name])
		}
		if err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return content.Bytes(), err
}
