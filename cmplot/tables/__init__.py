"""Tables of metrics, as a DataFrame, plain text, Markdown or LaTeX."""
