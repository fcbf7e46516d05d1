nmae: lib
specs: nowhere
shards: many
format: 2
