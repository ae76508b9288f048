"""What a researcher does around training: cross-validate, check data, publish, convert."""
