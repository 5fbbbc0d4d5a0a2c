"""Measure, wrap and mark up strings, without a renderer."""
