"""The interactive pictures: one shared frame, and a file per lab."""
