"""Times cmplot beside other tools, on simulated predictions. Run ``python -m benchmarks``."""
