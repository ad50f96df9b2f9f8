"""`limbench factor`. Start at job.py.

search/ decides which curves each number gets, engine/ runs them, and saved/ keeps what they did.
"""
