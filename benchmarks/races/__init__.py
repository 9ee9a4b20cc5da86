"""A file per topic, each with a function `races()` that yields its races."""
