"""`labkit grade`: from a class's download to marks, feedback and a page for the lecturer."""
