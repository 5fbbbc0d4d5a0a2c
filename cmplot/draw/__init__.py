"""Turn a spec of what to show into ordinary matplotlib artists, fitted to the space there is."""
