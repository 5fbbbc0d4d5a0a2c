"""Choose how large the matrices and the text are, and what gives way, by trying layouts."""
