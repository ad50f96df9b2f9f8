"""The generated parts of the README and the manual. `make docs` rewrites them."""
