"""Second types of monsters, the key that finds their species, and trades."""

import unicodedata

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

# The bundled species that have two types. It is a copy, since the bundled file may change.
TWO_TYPES = {
    ("bug", "flying"): "butterfree scyther",
    ("bug", "grass"): "paras parasect",
    ("bug", "poison"): "weedle kakuna beedrill venonat venomoth",
    ("dragon", "flying"): "dragonite",
    ("electric", "flying"): "zapdos",
    ("electric", "steel"): "magnemite magneton",
    ("fairy", "normal"): "jigglypuff wigglytuff",
    ("fire", "flying"): "charizard moltres",
    ("flying", "normal"): "pidgey pidgeotto pidgeot spearow fearow farfetchd doduo dodrio",
    ("flying", "poison"): "zubat golbat",
    ("ghost", "poison"): "gastly haunter gengar",
    (
        "grass",
        "poison",
    ): "bulbasaur ivysaur venusaur oddish gloom vileplume bellsprout weepinbell victreebel",
    ("grass", "psychic"): "exeggcute exeggutor",
    ("ground", "rock"): "rhyhorn rhydon",
    ("ice", "flying"): "articuno",
    ("ice", "psychic"): "jynx",
    ("ice", "water"): "dewgong",
    ("poison", "ground"): "nidoqueen nidoking",
    ("psychic", "fairy"): "mr.mime",
    ("rock", "flying"): "aerodactyl",
    ("rock", "ground"): "geodude graveler golem onix",
    ("rock", "water"): "omanyte omastar kabuto kabutops",
    ("water", "fighting"): "poliwrath",
    ("water", "flying"): "gyarados",
    ("water", "ice"): "cloyster lapras",
    ("water", "poison"): "tentacool tentacruel",
    ("water", "psychic"): "slowpoke slowbro starmie",
}


def identity(name: str) -> str:
    """The key under which two names are the same, as the rules had it at this revision."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def upgrade() -> None:
    op.add_column("monsters", sa.Column("species_identity", sa.Text))
    op.add_column("monsters", sa.Column("second_type", sa.Text))
    _fill_in_species()
    server = sa.ForeignKey("servers.id", ondelete="CASCADE")
    offered, wanted = (
        sa.ForeignKey("monsters.id", name=f"fk_trades_{side}", ondelete="CASCADE")
        for side in ("offered", "wanted")
    )
    op.create_table(
        "trades",
        sa.Column("id", sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True),
        sa.Column("server_id", sa.BigInteger, server, nullable=False),
        sa.Column("proposer_id", sa.BigInteger, nullable=False),
        sa.Column("partner_id", sa.BigInteger, nullable=False),
        sa.Column("offered_id", sa.BigInteger, offered, nullable=False, index=True),
        sa.Column("wanted_id", sa.BigInteger, wanted, nullable=False, index=True),
        sa.Column("terms", sa.BigInteger, nullable=False),
        sa.Column("expires_at", sa.DateTime, nullable=False),
        sa.UniqueConstraint("server_id", "proposer_id"),
        sqlite_autoincrement=True,
    )


def downgrade() -> None:
    op.drop_table("trades")
    op.drop_column("monsters", "second_type")
    op.drop_column("monsters", "species_identity")


def _fill_in_species() -> None:
    """A server with its own Pokédex gains no second types: its species may only share a name."""
    second_types = {
        (name, first): second
        for (first, second), names in TWO_TYPES.items()
        for name in names.split()
    }
    db = op.get_bind()
    with_their_own = set(db.scalars(sa.text("SELECT server_id FROM pokedexes")))
    caught = "SELECT id, server_id, species, type FROM monsters WHERE species IS NOT NULL"
    rows = [
        {
            "id": id,
            "identity": identity(species),
            "second": None if server_id in with_their_own else second_types.get((species, type)),
        }
        for id, server_id, species, type in db.execute(sa.text(caught))
    ]
    if rows:
        fill = (
            "UPDATE monsters SET species_identity = :identity, second_type = :second WHERE id = :id"
        )
        db.execute(sa.text(fill), rows)
