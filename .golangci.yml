version: "2"

run:
  build-tags: [opgen_python, slow]

linters:
  enable: [depguard, errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam, usetesting]
  exclusions:
    presets: [std-error-handling]
  settings:
    # Who may know of whom; doc.go says why.
    depguard:
      rules:
        model:
          files: ["${base-path}/opgen/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/goopgen/go-opgen/opgen, github.com/goopgen/go-opgen/internal, gopkg.in/yaml.v3, golang.org/x, github.com/agnivade/levenshtein]
        emit:
          files: ["${base-path}/emit/**", "!${base-path}/emit/paddletarget/**", "!$test"]
          list-mode: strict
          allow:
            [$gostd, github.com/goopgen/go-opgen/opgen$, github.com/goopgen/go-opgen/emit, github.com/goopgen/go-opgen/internal,
             github.com/dave/jennifer, github.com/google/go-cmp, github.com/aymanbagabas/go-udiff, github.com/gofrs/flock, golang.org/x]
        paddle-target: # the one that knows a dialect
          files: ["${base-path}/emit/paddletarget/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/goopgen/go-opgen/opgen$, github.com/goopgen/go-opgen/opgen/paddle, github.com/goopgen/go-opgen/emit, github.com/goopgen/go-opgen/internal]
        runtime:
          files: ["${base-path}/runtime/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/goopgen/go-opgen/runtime, github.com/x448/float16, golang.org/x]
        bridge:
          files: ["${base-path}/pybridge/**"]
          list-mode: strict
          allow: [$gostd, github.com/goopgen/go-opgen/runtime, github.com/goopgen/go-opgen/pybridge, github.com/go-python/gopy, golang.org/x]
        everywhere:
          list-mode: lax
          deny:
            - {pkg: text/template, desc: code is built as trees}

formatters:
  enable: [gofmt]
