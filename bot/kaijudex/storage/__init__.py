"""Each kind of thing into its tables and out again. Internal.

Functions here take a `db` connection: they are steps within a use case's transaction.
"""
