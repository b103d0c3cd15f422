"""Records calls into the project, changes their arguments, and makes them again."""
