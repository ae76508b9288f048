"""From a model's name to its config, weights, checksum, layout and labels."""
