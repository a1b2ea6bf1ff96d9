"""One stored shape for attacks, challenges, offers, fights, invasions and daily limits.

Attacks lose a dragon's growth, and challenges their copy of the monster. Offers keep what they
showed in place of its hash. Version 1 bouts become version 2, and daily limits lose their date.
Invasions from before waves gain a goal. Also adds the database's id, by which it knows its own
backups, when a server removed the bot, and an index that finds challenges among spars.
"""

import json
import re
import secrets
import unicodedata
from collections.abc import Iterable
from hashlib import sha256
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "a55da31ced7b"
down_revision = "0016"

DAMAGE = {
    "sneak_attack": 1,
    "slash": 2,
    "earthquake": 2,
    "ice_storm": 3,
    "fire_storm": 3,
    "whirlwind": 3,
    "double_hit": 4,
    "tornado": 4,
}
SHOWN = ("offered_species", "offered_name", "wanted_species", "wanted_name")
NEW_KINDS = {"result": "rewarded_fight", "ping ": "challenge_ping:"}
SPAR_INDEX = "ix_fights_server_id_is_spar_number"
GOALS = """
    UPDATE invasions SET
        goal = (SELECT count(*) / 4 FROM invaders WHERE invasion_id = invasions.id),
        record = (
            SELECT coalesce(max(position), 0) / 4
            FROM invasions AS earlier JOIN invaders ON invasion_id = earlier.id
            WHERE earlier.server_id = invasions.server_id AND earlier.id < invasions.id
                AND earlier.is_daily AND invasions.is_daily AND hp = 0
        )
    WHERE goal IS NULL
"""


def challenge_copy() -> list[sa.Column[Any]]:
    optional = ("second_type", "species", "family", "body", "colour", "art")
    return [
        *(sa.Column(name, sa.Text, nullable=False, server_default="") for name in ("name", "type")),
        sa.Column("exp", sa.BigInteger, nullable=False, server_default="0"),
        sa.Column("attacks", sa.JSON, nullable=False, server_default="{}"),
        sa.Column("is_shiny", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("stage", sa.BigInteger),
        *(sa.Column(name, sa.Text) for name in optional),
    ]


def upgrade() -> None:
    spell_out_offers()  # Before the damage changes, since the oldest hashes include it.
    attacks = table("attacks", "name", "damage")
    damage = sa.case(DAMAGE, value=attacks.c.name, else_=0)
    op.execute(attacks.update().where(attacks.c.damage != damage).values(damage=damage))
    for column in challenge_copy():
        op.drop_column("challenges", column.name)
    write_bouts_as_version_2()
    op.create_index(SPAR_INDEX, "fights", ["server_id", "is_spar", "number"])
    rename_kinds(NEW_KINDS)
    op.execute(GOALS)
    with op.batch_alter_table("invasions") as batch:
        batch.alter_column("goal", nullable=False)
    op.add_column("servers", sa.Column("bot_removed_at", sa.DateTime))
    ids = op.create_table("database_ids", sa.Column("id", sa.Text, primary_key=True))
    # Backups from before this revision count as those of database 0.
    is_in_use = op.get_bind().scalar(sa.text("SELECT count(*) FROM servers"))
    op.bulk_insert(ids, [{"id": "0" if is_in_use else secrets.token_hex(4)}])


def downgrade() -> None:
    db = op.get_bind()
    op.drop_index(SPAR_INDEX, "fights")
    op.drop_table("database_ids")
    op.drop_column("servers", "bot_removed_at")
    with op.batch_alter_table("invasions") as batch:
        batch.alter_column("goal", nullable=True)
    rename_kinds({new: old for old, new in NEW_KINDS.items()})
    copy = challenge_copy()
    for column in copy:
        op.add_column("challenges", column)
    challenges = table("challenges", "monster_id", *(sa.column(c.name, c.type) for c in copy))
    for id in db.scalars(
        sa.text("SELECT id FROM monsters INTERSECT SELECT monster_id FROM challenges")
    ).all():
        held = monster(id)
        values = {key: held[key] for key in ("name", "type", "second_type", "exp", "attacks")}
        db.execute(challenges.update().filter_by(monster_id=id).values(values))
    op.add_column("trades", sa.Column("terms", sa.BigInteger, nullable=False, server_default="0"))
    trades = table("trades", "id", sa.column("terms", sa.BigInteger), *SHOWN)
    for id, _, *shown in db.execute(trades.select()).all():
        db.execute(trades.update().filter_by(id=id).values(terms=itemised_terms(shown)))
    for name in SHOWN:
        op.drop_column("trades", name)


def spell_out_offers() -> None:
    """Fills in what each offer showed. One whose hash no longer matches was off, and goes."""
    db = op.get_bind()
    for name in SHOWN:
        op.add_column("trades", sa.Column(name, sa.Text))
    trades = table("trades", "id", *SHOWN)
    for offer in db.execute(sa.text("SELECT * FROM trades")).all():
        both = monster(offer.offered_id), monster(offer.wanted_id)
        shown = [one[key] for one in both for key in ("species", "name")]
        if offer.terms in (itemised_terms(shown), whole_terms(both)):
            values = dict(zip(SHOWN, shown, strict=True))
            db.execute(trades.update().filter_by(id=offer.id).values(values))
        else:
            db.execute(trades.delete().filter_by(id=offer.id))
    with op.batch_alter_table("trades") as batch:
        batch.drop_column("terms")
        batch.alter_column("offered_name", nullable=False)
        batch.alter_column("wanted_name", nullable=False)


def write_bouts_as_version_2() -> None:
    """Rewrites version 1 bouts, and capitalises the species' names, which were in lower case."""
    db, names = op.get_bind(), ("challenger_monster", "opponent_monster")
    server = sa.column("server_id", sa.BigInteger)
    fights = table("fights", server, "number", sa.column("bout", sa.JSON), *names)
    is_old = ~sa.cast(fights.c.bout, sa.Text).contains('"version"')
    for server_id, number in db.execute(sa.select(server, fights.c.number).where(is_old)).all():
        is_it = (server == server_id) & (fights.c.number == number)
        old = db.execute(fights.select().where(is_it)).mappings().one()
        bout = {
            "version": 2,
            "sides": [{"hp": hp, "level": None} for hp in old["bout"]["hp"]],
            "blows": [{"side": s, "attack": a, "damage": d} for s, a, d in old["bout"]["blows"]],
        }
        raised = {n: old[n][0].title() + old[n][1:] for n in names if old[n].islower()}
        db.execute(fights.update().where(is_it).values(bout=bout, **raised))


def rename_kinds(renamed: dict[str, str]) -> None:
    """Replaces the start of each kind of allowance, and cuts off any date."""
    db, uses = op.get_bind(), table("allowance_uses", "id", "kind")
    for id, kind in db.execute(uses.select()).all():
        new = re.sub("^(" + "|".join(renamed) + ")", lambda found: renamed[found[0]], kind)
        if (new := re.sub(r":\d{4}-\d\d-\d\d$", "", new)) != kind:
            db.execute(uses.update().filter_by(id=id).values(kind=new))


def table(name: str, *columns: str | sa.ColumnClause[Any]) -> sa.TableClause:
    return sa.table(name, *(sa.column(c) if isinstance(c, str) else c for c in columns))


def monster(id: int) -> dict[str, Any]:
    db = op.get_bind()
    row = db.execute(sa.text("SELECT * FROM monsters WHERE id = :id"), {"id": id}).one()
    known = db.execute(
        sa.text("SELECT name, damage FROM attacks WHERE monster_id = :id"), {"id": id}
    )
    return {**row._asdict(), "attacks": {one.name: one.damage for one in known}}


def itemised_terms(shown: Iterable[str | None]) -> int:
    """Hashes an offer as release 1.2 did: 15 bits of each text, below a flag bit."""
    parts = (fingerprint(text or "") % 2**15 << 15 * place for place, text in enumerate(shown))
    return 2**60 + sum(parts)


def whole_terms(both: Iterable[dict[str, Any]]) -> int:
    """Hashes an offer as release 1.1 did."""
    seen = []
    for m in both:
        types = [*filter(None, (m["type"], m["second_type"]))]
        attacks = sorted(m["attacks"].items())
        seen.append([m["id"], m["name"], m["species"], types, m["max_hp"], m["exp"], attacks])
    return fingerprint(json.dumps(seen))


def fingerprint(text: str) -> int:
    identity = " ".join(unicodedata.normalize("NFC", text).casefold().split())
    return int.from_bytes(sha256(identity.encode()).digest()[:6])
