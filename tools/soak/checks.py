"""What must hold of every reply, and of the database whenever the bot is killed."""

from sqlalchemy import text

from kaijudex.discord_ui.framework.dispatcher import refusal
from kaijudex.discord_ui.framework.text import length
from kaijudex.errors import Refusal
from kaijudex.rules.fights import RESULTS_A_DAY
from kaijudex.rules.sightings import TRIES

_REFUSAL_COLOUR = refusal(Refusal("No.")).embed.colour.value
_HISTORY = "(SELECT server_id, number FROM battles UNION ALL SELECT server_id, number FROM fights)"
_POKEDEX_IN_USE = """coalesce(
    (SELECT id FROM pokedexes WHERE server_id = s.server_id),
    (SELECT id FROM pokedexes WHERE server_id IS NULL))"""

# Each query finds the rows that break its rule.
_INVARIANTS = {
    "A monster knows one to four attacks": """
        SELECT id FROM monsters
        WHERE (SELECT count(*) FROM attacks WHERE monster_id = monsters.id) NOT BETWEEN 1 AND 4""",
    "A member with monsters has one that is active": """
        SELECT server_id, user_id FROM monsters GROUP BY 1, 2
        HAVING count(*) FILTER (WHERE is_active) <> 1""",
    "No exp is negative": """
        SELECT user_id FROM monsters WHERE exp < 0
        UNION SELECT user_id FROM scores WHERE exp < 0""",
    "A day rewards a member for five fights at most": f"""
        SELECT server_id, user_id FROM allowance_uses WHERE kind = 'rewarded_fight'
        GROUP BY 1, 2, expires_at HAVING count(*) > {RESULTS_A_DAY}""",
    "A day rewards a member in one invasion at most, a boss apart": """
        SELECT server_id, user_id FROM invasions i JOIN defenders ON invasion_id = i.id
        WHERE is_rewarded AND boss IS NULL AND user_id IS NOT NULL
        GROUP BY 1, 2, day_ends_at HAVING count(DISTINCT i.id) > 1""",
    "A sighting gives a member three tries and one catch at most": f"""
        SELECT kind, user_id FROM allowance_uses WHERE kind LIKE 'sighting-%' GROUP BY 1, 2
        HAVING count(*) > CASE WHEN kind LIKE 'sighting-try%' THEN {TRIES} ELSE 1 END""",
    "A sighting counts those who caught it, until their limits are swept": """
        SELECT s.id FROM sightings s JOIN allowance_uses ON kind = 'sighting-catch:' || s.id
        GROUP BY 1 HAVING count(*) <> max(named)""",
    "A monster's species counts as caught": """
        SELECT id FROM monsters LEFT JOIN catches USING (server_id, user_id, species_identity)
        WHERE monsters.species_identity IS NOT NULL AND catches.user_id IS NULL""",
    "A score counts the catches that are in the Pokédex": f"""
        SELECT server_id, user_id FROM scores s WHERE species_caught <> (
            SELECT count(*) FROM catches c JOIN pokemon p ON p.identity = c.species_identity
            WHERE c.server_id = s.server_id AND c.user_id = s.user_id
            AND p.pokedex_id = {_POKEDEX_IN_USE})""",
    "A monster has the name and the types that its species has now": f"""
        SELECT id FROM monsters s JOIN pokemon p ON p.identity = s.species_identity
        WHERE p.pokedex_id = {_POKEDEX_IN_USE} AND (s.species <> p.name OR s.type <> p.type
            OR coalesce(s.second_type, '') <> coalesce(p.second_type, ''))""",
    "A picture in use belongs to a species in use": f"""
        SELECT server_id, identity FROM species_art s WHERE NOT EXISTS (SELECT 1 FROM pokemon p
            WHERE p.identity = s.identity AND p.pokedex_id = {_POKEDEX_IN_USE})""",
    "A species lives somewhere": """
        SELECT pokedex_id, number FROM pokemon p WHERE NOT EXISTS (SELECT 1 FROM habitats h
            WHERE h.pokedex_id = p.pokedex_id AND pokemon_number = p.number)""",
    "A continent has residents": """
        SELECT pokedex_id, number FROM continents c WHERE NOT EXISTS (SELECT 1 FROM habitats h
            WHERE h.pokedex_id = c.pokedex_id AND continent_number = c.number)""",
    "A number in history is given once": f"""
        SELECT server_id, number FROM {_HISTORY} h JOIN servers ON id = server_id GROUP BY 1, 2
        HAVING count(*) > 1 OR number > max(last_history_number)""",
    "A battle has its file": """
        SELECT server_id, number FROM battles LEFT JOIN battle_files USING (server_id, number)
        WHERE packed IS NULL""",
    "A server's quota is charged for the battles that it has": """
        SELECT id FROM servers WHERE battle_bytes <> (
            SELECT coalesce(sum(length(packed) + extra_bytes), 0) FROM battle_files
            WHERE server_id = servers.id)""",
    "An invasion that has ended is in history": """
        SELECT id FROM invasions i WHERE battle_number IS NOT NULL AND NOT EXISTS (
            SELECT 1 FROM battles WHERE server_id = i.server_id AND number = battle_number)""",
    "Invaders have lost the HP that defenders are credited with": """
        SELECT id FROM invasions i
        WHERE (SELECT sum(max_hp - hp) FROM invaders WHERE invasion_id = i.id) <> (
            SELECT coalesce(sum(damage), 0) FROM defender_attacks
            JOIN defenders d ON d.id = defender_id WHERE invasion_id = i.id)""",
    "An open invasion has someone to strike": """
        SELECT id FROM invasions i WHERE battle_number IS NULL
        AND NOT EXISTS (SELECT 1 FROM invaders WHERE invasion_id = i.id AND hp > 0)""",
    "An invasion gives a member one prize at most": """
        SELECT invasion_id, user_id FROM defenders WHERE prize IS NOT NULL
        GROUP BY 1, 2 HAVING count(*) > 1""",
    "A defender gains exp for its first strike and ten waves at most": """
        SELECT d.id FROM defenders d JOIN invasions i ON i.id = invasion_id
        WHERE exp_gained > CASE WHEN battle_number IS NULL THEN 5 ELSE 35 END""",
    "An invasion has had a turn for each attack used": """
        SELECT id FROM invasions i WHERE turns <> (
            SELECT count(turn) FROM defender_attacks
            JOIN defenders d ON d.id = defender_id WHERE invasion_id = i.id)""",
}


def broken_invariants(db):
    for rule, query in _INVARIANTS.items():
        if rows := db.execute(text(query)).fetchmany(3):
            yield rule, rows
    if db.dialect.name == "sqlite":
        if rows := db.execute(text("PRAGMA foreign_key_check")).fetchmany(3):
            yield "Every row has its parent", rows
        if (verdict := db.scalar(text("PRAGMA quick_check"))) != "ok":
            yield "The file is sound", verdict


def is_refusal(answer):
    """Other screens share its colour, but they have a title."""
    embeds = answer.get("embeds") or []
    return any(embed.get("color") == _REFUSAL_COLOUR and "title" not in embed for embed in embeds)


def broken_limits(body):
    """Discord rejects a message that breaks one. Neither discord.py nor the stand-in does."""
    rows = [row["components"] for row in body.get("components") or [] if "components" in row]
    controls = [control for row in rows for control in row]
    ids = [control["custom_id"] for control in controls if "custom_id" in control]
    menus = [control["options"] for control in controls if "options" in control]
    embeds, choices = body.get("embeds") or [], body.get("choices", [])
    fields = [field for embed in embeds for field in embed.get("fields", [])]
    texts = {
        ("title", 256): [e.get("title", "") for e in embeds] + [f["name"] for f in fields],
        ("description", 4096): [embed.get("description", "") for embed in embeds],
        ("field", 1024): [field["value"] for field in fields],
        ("footer", 2048): [embed["footer"]["text"] for embed in embeds if "footer" in embed],
    }
    texts["embed", 6000] = ["".join(text for found in texts.values() for text in found)]
    texts["label", 80] = [control.get("label", "") for control in controls]
    texts["id", 100] = ids
    texts["choice", 100] = [c["name"] for c in choices] + [o["label"] for m in menus for o in m]
    for (part, limit), found in texts.items():
        if any(length(text) > limit for text in found):
            yield f"A {part} is at most {limit} long"
    if len(set(ids)) < len(ids):
        yield "The ids in a message differ"
    if any(len({option["value"] for option in menu}) < len(menu) for menu in menus):
        yield "The values in a menu differ"
    if not all(menus) or not all(field["value"] for field in fields):
        yield "No menu or field is empty"
    if any(len(items) > 25 for items in (fields, choices, *menus)):
        yield "A list has at most 25 items"
    if any(len(items) > 5 for items in (rows, *rows)):
        yield "Controls fit five by five"
