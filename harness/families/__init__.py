"""Each family of operations: its columns, its right answers, and what to check and time."""
