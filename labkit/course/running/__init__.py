"""Running a saved notebook in a process of its own. `labkit.course.judge` is the way in.

The warden plans which statements to run, starts a shell for them, and watches it.
"""
