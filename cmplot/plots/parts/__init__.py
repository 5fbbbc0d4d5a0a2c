"""The parts that figures share: axes, colours, cell numbers, metrics, strips and tables."""
