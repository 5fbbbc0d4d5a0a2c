"""The matplotlib parts that every figure is made of. They take arrays and strings."""
