"""Hooks that tell where a runner's tests begin and end."""
