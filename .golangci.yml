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
          files: ["${base-path}/opgen/**"]
          deny:
            - {pkg: github.com/goopgen/go-opgen/emit, desc: the model knows no output language}
            - {pkg: github.com/goopgen/go-opgen/runtime, desc: the model knows no output language}
        emit:
          files: ["${base-path}/emit/**", "!$test"]
          deny:
            - {pkg: gopkg.in/yaml.v3, desc: emit knows no YAML}
            - {pkg: text/template, desc: code is built as trees}
        dialects:
          files: ["${base-path}/emit/**", "!${base-path}/emit/paddletarget/**", "!$test"]
          deny:
            - {pkg: github.com/goopgen/go-opgen/opgen/, desc: only the target for Paddle's own build knows a dialect}
        run-time:
          files: ["${base-path}/runtime/**", "${base-path}/pybridge/**"]
          deny:
            - {pkg: github.com/goopgen/go-opgen/opgen, desc: the generator is not needed at run time}
            - {pkg: github.com/goopgen/go-opgen/emit, desc: the generator is not needed at run time}
        runtime:
          files: ["${base-path}/runtime/**"]
          deny:
            - {pkg: github.com/goopgen/go-opgen/pybridge, desc: the runtime knows no Python}

formatters:
  enable: [gofmt]
