"""Other programs' rich text, as plain text."""

import re
import unicodedata
from html import unescape

_BLOCKS = "p|div|br|hr|li|ul|ol|h[1-6]|tr|table|section|blockquote|pre|details|summary"
_INLINE = "a|b|i|u|s|em|strong|span|img|font|code|sub|sup|script|style"
# No pattern reads past the next "<", so that broken markup takes no longer than sound markup.
_IS_HTML = re.compile(rf"</?(?:{_BLOCKS}|{_INLINE})(?:[\s/][^<>]*+)?>|&#?\w{{2,8}};", re.I)
_TAG = re.compile(r"""<(/?)([a-z][a-z0-9]*+|!--)((?:"[^"<]*+"|[^<>])*+)>""", re.I)
_LINK = re.compile(r"@\w{1,20}\[[^\[\]]*+\]\{([^{}]*+)\}|\[\[(?:/\w+ )?([^\[\]]*+)\]\]")
_UNSEEN = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\0-\x08\x0e-\x1f\x7f\xad\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]"
)


def plain_text(text: str, secrets: bool = False) -> str:
    """Foundry's secret sections are left out, unless `secrets` is set."""
    if _IS_HTML.search(text):
        text = _without_tags(" ".join(text.split()), secrets)
    text = _LINK.sub(lambda link: link[1] or link[2] or "", text)
    return "\n".join(filter(None, tidy(text).splitlines()))


def tidy(text: str) -> str:
    """Without stray spaces, or what cannot be seen."""
    text = unicodedata.normalize("NFC", _UNSEEN.sub("", text))
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()


def _without_tags(html: str, secrets: bool) -> str:
    first, *rest = _TAG.split(html)
    parts, unseen = [first], ""
    for closes, tag, attributes, text in zip(*(rest[n::4] for n in range(4)), strict=True):
        tag = tag.lower()
        secret = tag == "section" and "secret" in attributes and not secrets
        if closes and tag == unseen:
            unseen = ""
        elif not (closes or unseen) and (secret or tag in ("script", "style")):
            unseen = tag
        if not unseen:
            gap = "\n" if re.fullmatch(_BLOCKS, tag) else " " * (tag in ("td", "th"))
            parts += gap, text
    return unescape("".join(parts))
