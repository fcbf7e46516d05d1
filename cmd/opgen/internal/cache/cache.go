// Package cache keeps the results of slow steps between runs. An entry holds the
// digests of the files that it depends on, and counts only while they all match.
package cache

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/zeebo/xxh3"
)

// Path returns the place of one item in the cache, which is $OPGEN_CACHE or else
// a folder in the user's. The key is all that sets the item apart from its kind.
func Path(kind string, key ...string) (string, error) {
	dir := os.Getenv("OPGEN_CACHE")
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", errors.Join(err, errors.New("set OPGEN_CACHE to a folder that opgen may write"))
		}
		dir = filepath.Join(user, "opgen")
	}
	dir, err := filepath.Abs(filepath.Join(dir, kind))
	if err != nil {
		return "", err
	}
	return filepath.Join(dir, DigestAll(key)), os.MkdirAll(dir, 0o777)
}

// Trim removes the items beside path that have not been written for a month.
func Trim(path string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // trimming is optional
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 30*24*time.Hour {
			_ = os.RemoveAll(filepath.Join(filepath.Dir(path), entry.Name()))
		}
	}
}

// Digest returns a 128-bit hash of content.
func Digest(content []byte) string {
	sum := xxh3.Hash128(content).Bytes()
	return hex.EncodeToString(sum[:])
}

// DigestAll returns one hash of several texts.
func DigestAll(texts []string) string {
	encoded, _ := json.Marshal(texts) // strings always encode
	return Digest(encoded)
}

// Digests hashes files, each once. It is safe for concurrent use.
type Digests struct{ known sync.Map }

// Of returns the digest of a file's content, or "" if it cannot be read.
func (d *Digests) Of(path string) string {
	if digest, ok := d.known.Load(path); ok {
		return digest.(string)
	}
	file, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer file.Close()
	hasher := xxh3.New()
	if _, err := io.Copy(hasher, file); err != nil {
		return ""
	}
	sum := hasher.Sum128().Bytes()
	digest := hex.EncodeToString(sum[:])
	d.known.Store(path, digest)
	return digest
}

// An Entry is the record of one finished step.
type Entry struct {
	Inputs string            // a digest of what went in, apart from Files
	Files  map[string]string // digests, by absolute path
	Log    string            // what the step printed, to be printed again
}

// Load returns the entry at path, or nil unless it is there and still holds.
func Load(path, inputs string, digests *Digests) *Entry {
	var entry Entry
	text, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(text, &entry) != nil || entry.Inputs != inputs {
		return nil
	}
	for file, digest := range entry.Files {
		if digest == "" || digests.Of(file) != digest {
			return nil
		}
	}
	return &entry
}

// Save writes the entry. One that is cut short does not parse, and so is ignored.
func (e *Entry) Save(path string) error {
	text, err := json.Marshal(e)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o666)
}
