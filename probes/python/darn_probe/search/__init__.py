"""A fork server that screens candidate repairs of a Python program without starting an interpreter for each."""
