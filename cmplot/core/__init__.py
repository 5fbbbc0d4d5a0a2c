"""Labels to counts to metrics, in numpy alone."""
