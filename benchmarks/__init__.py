"""Benchmarks: labkit beside the libraries that do the same work."""
