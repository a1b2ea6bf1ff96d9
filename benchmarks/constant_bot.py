"""The least that a discord.py bot can do: it gives every command the same reply."""

import os

import discord


class ConstantBot(discord.Client):
    async def on_interaction(self, interaction):
        await interaction.response.send_message("Hello")


if __name__ == "__main__":
    bot = ConstantBot(intents=discord.Intents(guilds=True), max_messages=None)
    bot.run(os.environ["DISCORD_TOKEN"], log_handler=None)
