"""The `Store`, and the queries that several features share. Internal.

Functions here take a `db` connection: they are steps within a use case's transaction.
"""
