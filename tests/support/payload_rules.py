"""What Discord refuses or shows wrongly, though discord.py and simcord let it pass.

The stand-in and the simulated club both check each of the bot's requests here.
"""

from urllib.parse import urlsplit

from simcord.components import walk_components

_FORM = 9


class PayloadRules:
    def __init__(self):
        self.faults = []
        self._form_paths = {}

    def check(self, path, body):
        """Returns the request's faults, and adds them to `faults`."""
        found = list(self._faults_in(path, body)) if isinstance(body, dict) else []
        self.faults += found
        return found

    def _faults_in(self, path, body):
        data = body.get("data") or body
        # The same path again is a retry of one interaction's answer.
        if (
            body.get("type") == _FORM
            and self._form_paths.setdefault(data["custom_id"], path) != path
        ):
            yield f"A phone would show an earlier form's values in {data['custom_id']}"
        for part in walk_components(data.get("components") or []):
            if part.get("min_values") == 0 and part.get("required"):
                yield f"{part['custom_id']} is required, so its min_values cannot be 0"
        for embed in data.get("embeds") or []:
            for picture in filter(None, (embed.get("image"), embed.get("thumbnail"))):
                if _expires(urlsplit(picture["url"])):
                    yield f"{picture['url']} would stop showing"


def _expires(link):
    if ".discordapp." not in link.netloc.lower():
        return False
    return "ex=" in link.query or link.path.startswith("/ephemeral-attachments/")
