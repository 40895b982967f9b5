"""Words shown to people pass through here."""


def _(message: str, /, **values: object) -> str:
    return message.format(**values) if values else message
