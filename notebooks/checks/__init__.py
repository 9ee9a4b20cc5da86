"""Each lab's cases, hints and known mistakes: `labNN.py`, and `labNN_assignment.py`."""
