"""Each kind of thing into its tables and out again. Internal.

Functions here take a `db` connection: they are steps within a use case's transaction.
"""

from sqlalchemy import Connection

__all__ = ["Connection"]  # For use cases, which pass one on and may not import SQLAlchemy.
