"""The elliptic curve method: its curves, and its two stages."""
