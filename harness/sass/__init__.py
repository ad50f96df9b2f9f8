"""From a library to the instructions of one operation. None of it needs a GPU."""
