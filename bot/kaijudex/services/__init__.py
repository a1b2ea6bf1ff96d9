"""Use cases: one function and one transaction each. Internal.

Each takes the `Store`, the `Actor` and plain values, and returns values or raises a `Refusal`.
Functions that take a `db` connection instead are steps within another's transaction.
"""
