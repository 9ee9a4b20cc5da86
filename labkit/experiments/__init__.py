"""Repeated experiments, each returning a tidy DataFrame."""
