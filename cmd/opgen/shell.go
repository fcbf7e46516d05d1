package main

import (
	"regexp"
	"strings"
)

var plainWord = regexp.MustCompile(`^[\w./:+-]+$`)

func shellQuoted(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
