name: lib
specs: specs
strict: true
