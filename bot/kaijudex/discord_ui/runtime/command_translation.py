"""The commands' descriptions and choices in each language, for Discord to show."""

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation

from kaijudex.catalogues import catalogue, language_for
from kaijudex.discord_ui.framework.text import clip

CONTEXT = "command"
# With one longer text, Discord would refuse every command.
_MAX_LENGTH = 100
# Names stay English, because a mention works only with a command's default name.
TRANSLATED = (
    TranslationContextLocation.command_description,
    TranslationContextLocation.group_description,
    TranslationContextLocation.parameter_description,
    TranslationContextLocation.choice_name,
)


class CommandTranslator(app_commands.Translator):
    async def translate(
        self,
        string: app_commands.locale_str,
        locale: discord.Locale,
        context: app_commands.TranslationContextTypes,
    ) -> str | None:
        if context.location not in TRANSLATED:
            return None
        found = catalogue(language_for(locale.value)).find(CONTEXT, string.message)
        # Discord drops a translation that equals the English, which would then look like a change.
        return clip(found, _MAX_LENGTH) if found and found != string.message else None
