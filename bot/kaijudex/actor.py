"""Who is asking. Internal."""

from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from random import Random

from kaijudex.errors import Refusal
from kaijudex.language import Message, pgettext

MAX_ID = 2**63 - 1
"""The largest id that the database can hold."""

LOCAL = 0
"""The command line's server and user. No Discord id is 0."""

_DIRECT_MESSAGES_TO_A_SERVER = 16


@dataclass
class Admission:
    """What the store's gate saw of the actor's server, so that no second query need ask."""

    is_quiet: bool | None = None
    """None until the actor has come to the gate."""
    has_stored: bool = False
    """The interaction has made its change, so a block since then must not refuse its reply."""


@dataclass(frozen=True)
class Actor:
    """A member of a server. It brings the clock and the randomness, so tests can fix both."""

    server_id: int
    user_id: int
    now: datetime
    is_manager: bool = False
    interaction_id: int | None = None
    seed: int = 0
    is_autocomplete: bool = False
    """Autocomplete runs at each keystroke and never writes, so it skips the store's gate."""
    is_direct: bool = False
    """In a direct message, which is the user's own server."""
    admission: Admission = field(default_factory=Admission, init=False, compare=False, repr=False)

    @cached_property
    def ids(self) -> dict[str, int]:
        """Returns the server's and the user's id, as column values or a statement's parameters."""
        return {"server_id": self.server_id, "user_id": self.user_id}

    def other_member(self, user_id: int) -> "Actor":
        """Returns an actor for another member of this server, at the same moment."""
        return Actor(self.server_id, user_id, self.now, seed=self.seed)

    def share_of(self, quota: int) -> int:
        """Returns a server's quota, or a sixteenth of it in a direct message: anyone has one."""
        return max(quota // _DIRECT_MESSAGES_TO_A_SERVER, 1) if self.is_direct else quota

    def rng(self) -> Random:
        return Random(self.seed)

    def require_manager(self, refusal: Message) -> None:
        if not self.is_manager:
            raise Refusal(
                " ".join([refusal(), pgettext("a permission", "Ask someone who has it.")])
            )
