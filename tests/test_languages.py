import re

import polib
import pytest

from tests.messages import catalogues, messages


@pytest.mark.parametrize("path", catalogues(), ids=lambda path: path.parts[-3])
def test_every_message_is_translated_with_its_placeholders(path):
    translated = {entry.msgid: entry.msgstr for entry in polib.pofile(path).translated_entries()}
    assert set(translated) == set(messages()), "run `python -m tests.messages`"
    for english, other in translated.items():
        assert sorted(re.findall(r"%?\{.*?\}", other)) == sorted(re.findall(r"%?\{.*?\}", english))


def test_errors_follow_the_links_language(cli):
    assert "harus" in cli("run", "?lang=id&steps=x", code=2)
    assert "kurung" in cli("run", "--lang", "id", "--formula", "(x", code=2)
    assert "must be" in cli("run", "?steps=x", code=2)
