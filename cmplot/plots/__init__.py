"""The public figures. Each asks the core for numbers, and writes down what to show."""
