"""A field as a header for the user's own kernel, which needs nothing of limbench."""
