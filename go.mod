module github.com/goopgen/go-opgen

go 1.26.0

require (
	github.com/agnivade/levenshtein v1.2.2
	github.com/x448/float16 v0.8.4
	golang.org/x/sync v0.25.0
	golang.org/x/text v0.45.0
	gopkg.in/yaml.v3 v3.0.1
)
