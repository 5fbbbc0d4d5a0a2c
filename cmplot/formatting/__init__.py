"""Format numbers and phrases as text, in the same way for figures and tables."""
