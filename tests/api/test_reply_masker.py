import html
import json
from urllib.parse import quote, quote_plus

import pytest

from bicepvm.api.reply_masker import ReplyMasker


def as_go(text):
    written = json.dumps(text, ensure_ascii=False)[1:-1]
    return written.replace("&", r"\u0026").replace("<", r"\u003c").replace("/", r"\/")


def all_escaped(text):
    units = text.encode("utf-16-be").hex().upper()
    return "".join(rf"\u{units[at : at + 4]}" for at in range(0, len(units), 4))


SPELLINGS = [
    as_go,
    all_escaped,
    lambda text: json.dumps(as_go(text))[1:-1],
    lambda text: json.dumps(json.dumps(json.dumps(text)[1:-1])[1:-1])[1:-1],
    lambda text: quote(text, safe="/&"),
    lambda text: quote_plus(text, safe="<"),
    lambda text: html.escape(text).replace("&#x27;", "&#39;").replace("&quot;", "&#34;"),
]


@pytest.mark.parametrize("spell", SPELLINGS, ids=range(len(SPELLINGS)))
@pytest.mark.parametrize("secret", ["Zq7&9x<K/2", "Zq7 \"é😀'&+", "Zq7\\&\tx", "Zq7%41&x"])
def test_a_secret_is_masked_in_any_spelling(spell, secret):
    masker = ReplyMasker()
    masker.keep(secret)
    assert masker.scrub(f"bad value: [{spell(secret)}] & more") == "bad value: [***] & more"
