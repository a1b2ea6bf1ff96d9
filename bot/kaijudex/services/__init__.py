"""Use cases: one function and one transaction each. Internal.

Each takes the `Store`, the `Actor` and plain values, and returns values or raises a `Refusal`.
"""
