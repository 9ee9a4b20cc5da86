"""The fast paths for large inputs. A reader can skip them: tests hold each to the plain code."""
