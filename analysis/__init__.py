"""Stored runs to tables and figures. Nothing here builds a kernel or touches a GPU."""
