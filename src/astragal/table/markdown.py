"""The Markdown of posts: no HTML, no images, and links only to the web."""

from markdown_it import MarkdownIt


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return url.strip().lower().startswith(("http://", "https://"))


def parser() -> MarkdownIt:
    markdown = _Markdown("commonmark", {"html": False, "breaks": True})
    return markdown.enable("strikethrough").disable(["image", "reference", "code"])
