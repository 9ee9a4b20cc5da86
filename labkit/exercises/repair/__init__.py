"""Finding the faulty line: search for the few small edits that make a function right."""
