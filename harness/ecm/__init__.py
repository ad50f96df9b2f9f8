"""The elliptic curve method: its right answers, its curves, and factoring with a variant."""
