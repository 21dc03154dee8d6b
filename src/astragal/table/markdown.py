"""The Markdown of posts: no HTML, no images, and links only to the web."""

from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.strip().lower().startswith(("http://", "https://"))


def parser() -> MarkdownIt:
    markdown = _Markdown("commonmark", {"html": False, "breaks": True})
    return markdown.enable("strikethrough").disable(["image", "reference", "code"])


def _link(renderer: Any, tokens: Any, index: int, options: Any, env: Any) -> Any:
    tokens[index].attrs.update(target="_blank", rel="nofollow noopener noreferrer")
    return renderer.renderToken(tokens, index, options, env)


_markdown = parser()
_markdown.add_render_rule("link_open", _link)
# A post's headings must not join the page's own outline.
_markdown.add_render_rule("heading_open", lambda *_: '<p class="face lg">')
_markdown.add_render_rule("heading_close", lambda *_: "</p>\n")


@lru_cache(maxsize=1024)
def prose(text: str) -> Markup:
    return Markup(_markdown.render(text))
