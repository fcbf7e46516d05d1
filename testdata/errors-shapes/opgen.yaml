name: lib
specs: specs
