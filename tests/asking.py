"""Requests as the page makes them, written briefly."""

from dataclasses import asdict

from descent_lab.page import messages


def request(link, edits=(), have=(), *, opening=False, listens=False, languages=(), **wishes):
    """An edit is a name and a text. The name "file.data" stands for a file with that use."""
    asks = [messages.Open()] if opening else []
    kinds = {
        "restore": messages.Restore,
        "tile": messages.Tile,
        "download": messages.Download,
        "ahead": lambda words: messages.Ahead(words[0], words[1:]),
        "picture": lambda given: messages.Picture(*given),
    }
    asks += [kinds[kind](value) for kind, value in wishes.items()]
    for name, text in edits:
        is_file = name.startswith("file.")
        asks.append(messages.File(name[5:], text) if is_file else messages.Edit(name, text))
    return messages.Request(
        link, asks, list(have), browser=messages.Browser(list(languages), listens=listens)
    )


def as_sent(*arguments, **wishes):
    return asdict(request(*arguments, **wishes))


def piece(text, at, of):
    return asdict(messages.Piece(text, at, of, messages.Browser(), number=1))
