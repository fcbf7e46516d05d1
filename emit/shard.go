package emit

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/goopgen/go-opgen/opgen"
)

// DefaultShards is the number of files that a target spreads ops over, unless
// it is told otherwise.
const DefaultShards = 32

// A Shard is the ops that share one file.
type Shard struct {
	Name string
	Ops  []*opgen.Op
}

// ShardBy groups ops by the name of their shard. Shards are sorted by name, and
// keep the order of their ops.
func ShardBy(ops []*opgen.Op, name func(*opgen.Op) string) []Shard {
	var shards []Shard
	for _, op := range ops {
		key := name(op)
		i, found := slices.BinarySearchFunc(shards, key, func(s Shard, key string) int { return strings.Compare(s.Name, key) })
		if !found {
			shards = slices.Insert(shards, i, Shard{Name: key})
		}
		shards[i].Ops = append(shards[i].Ops, op)
	}
	return shards
}

// HashShards spreads ops over at most count shards, named like "_07", or over
// [DefaultShards] if count is zero. An op's shard depends only on its name, so
// a change to one op changes one shard. A lone shard has an empty name.
func HashShards(ops []*opgen.Op, count int) []Shard {
	if count == 0 {
		count = DefaultShards
	}
	return ShardBy(ops, func(op *opgen.Op) string {
		if count == 1 {
			return ""
		}
		return fmt.Sprintf("_%02d", ShardOf(op.Name, count))
	})
}

// ShardOf returns the shard of a name, among so many.
func ShardOf(name string, count int) int {
	hash := fnv.New32a()
	hash.Write([]byte(name))
	return int((hash.Sum32() >> 8) % uint32(count))
}
