"""The algorithms, one to a file. They know nothing of plots, widgets or files."""
