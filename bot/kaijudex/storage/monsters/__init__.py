"""A member's monsters into tables and out again."""

from kaijudex.rules.owned_monster import OwnedMonster
from kaijudex.storage.monsters.loading import all_of, besides, active_first, active, by_id, require, index, named, named_or_active
from kaijudex.storage.monsters.saving import MAX_MONSTERS, require_room, add, add_wild, remove, change, name_columns, active_or_starter, save, set_attacks, rename, evolve, rename_species, activate

__all__ = ['MAX_MONSTERS', 'OwnedMonster', 'activate', 'active', 'active_first', 'active_or_starter', 'add', 'add_wild', 'all_of', 'besides', 'by_id', 'change', 'evolve', 'index', 'name_columns', 'named', 'named_or_active', 'remove', 'rename', 'rename_species', 'require', 'require_room', 'save', 'set_attacks']
