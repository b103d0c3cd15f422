"""darn's probes for Python. Every process of a command imports this file, so it stays empty."""
