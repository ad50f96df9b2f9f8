"""`limbench.kernel`: an operation as a function on arrays, in this process."""
