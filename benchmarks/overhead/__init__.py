"""What Unswayed adds to its models, each figure as a ratio to a floor from the same run."""
