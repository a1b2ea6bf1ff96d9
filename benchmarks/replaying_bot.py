"""A discord.py bot that sends the real bot's recorded replies and pictures, from memory."""

import io
import os
import pickle
from itertools import cycle
from pathlib import Path

import discord
from discord.app_commands import Choice


def kind_of(type, data):
    """Interactions of one kind share their recorded replies."""
    subcommands = [option["name"] for option in data.get("options", []) if option["type"] == 1]
    return type, data.get("name") or data["custom_id"].partition(":")[0], *subcommands


class ReplayingBot(discord.Client):
    async def setup_hook(self):
        recording = pickle.loads(Path(os.environ["RECORDING"]).read_bytes())  # noqa: ASYNC240
        self.replies = {
            kind: cycle([(_ready_made(body), files) for body, files in replies])
            for kind, replies in recording.items()
        }

    async def on_interaction(self, interaction):
        reply, files = next(self.replies[kind_of(interaction.type.value, interaction.data)])
        if "choices" in reply:
            await interaction.response.autocomplete(reply["choices"])
        else:
            pictures = [discord.File(io.BytesIO(data), name) for name, data in files.items()]
            await interaction.response.send_message(**reply, files=pictures)


def _ready_made(body):
    if "choices" in body:
        return {"choices": [Choice(name=c["name"], value=c["value"]) for c in body["choices"]]}
    reply = {"embeds": [discord.Embed.from_dict(embed) for embed in body["embeds"]]}
    if rows := body.get("components"):
        reply["view"] = view = discord.ui.View(timeout=None)
        for number, row in enumerate(rows):
            for part in discord.ActionRow(row).children:
                is_button = isinstance(part, discord.Button)
                item = (discord.ui.Button if is_button else discord.ui.Select).from_component(part)
                item.row = number
                view.add_item(item)
        view.stop()
    return reply


if __name__ == "__main__":
    bot = ReplayingBot(intents=discord.Intents(guilds=True), max_messages=None)
    bot.run(os.environ["DISCORD_TOKEN"])
