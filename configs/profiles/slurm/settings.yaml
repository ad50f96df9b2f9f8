# Not under `config` in config.yaml, all of which any --config on the command line would replace.
cluster: configs/cluster.yaml
