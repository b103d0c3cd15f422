"""Prints the interpreter's version and its installed distributions, without importing any."""

import os
import sys

names = {
    entry.split("-")[0].lower()
    for folder in sys.path
    if os.path.isdir(folder)
    for entry in os.listdir(folder)
    if entry.endswith((".dist-info", ".egg-info"))
}
print("Python %s, with these packages: %s." % (sys.version.split()[0], ", ".join(sorted(names)) or "none"))
