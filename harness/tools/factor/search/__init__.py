"""Which curves a number gets next, and what their finds mean for it."""
