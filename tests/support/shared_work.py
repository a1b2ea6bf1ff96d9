"""Work whose result is the same for every test, and so is done once a process."""

import json

from discord import app_commands
from sqlalchemy import Engine, event
from sqlalchemy.util import LRUCache

from kaijudex.language import languages


class _CompiledStatements(LRUCache):
    """SQLAlchemy keys each by its engine's own dialect object. This goes by the dialect's name."""

    def get(self, key, default=None):
        return super().get((key[0].name, *key[1:]), default)

    def __setitem__(self, key, statement):
        super().__setitem__((key[0].name, *key[1:]), statement)


def share_compiled_sql():
    """Each test has engines of its own, which would compile every statement again."""
    shared = _CompiledStatements(3000)
    event.listen(Engine, "engine_connect", lambda db: db.execution_options(compiled_cache=shared))


def share_command_translations():
    """Each start of a bot would put every description into Discord's 32 locales, twice."""
    translate, made = app_commands.Command.get_translated_payload, {}

    async def translate_once(command, tree, translator):
        key = (command, json.dumps(command.to_dict(tree)), *languages())
        if key not in made:
            made[key] = json.dumps(await translate(command, tree, translator))
        return json.loads(made[key])

    app_commands.Command.get_translated_payload = translate_once
