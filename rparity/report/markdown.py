"""A narrative's Markdown as HTML. Raw HTML, links and images stay text, so a narrative can add nothing but words."""

from itertools import pairwise

from markdown_it import MarkdownIt
from markupsafe import Markup

_PARSER = MarkdownIt("zero").enable(
    ["list", "emphasis", "backticks", "heading", "blockquote", "table", "escape", "newline"]
)


def markdown(text: str) -> Markup:
    tokens = _PARSER.parse(text)
    for token in tokens:
        # Below the report's own headings, and so out of its contents and bookmarks.
        if token.type in ("heading_open", "heading_close"):
            token.tag = "h4"
    return Markup(_PARSER.renderer.render(tokens, _PARSER.options, {}))


def first_paragraph(text: str) -> str:
    """Its words alone, without their marks."""
    tokens = _PARSER.parse(text)
    for opening, inline in pairwise(tokens):
        if opening.type == "paragraph_open":
            return "".join(" " if part.type.endswith("break") else part.content for part in inline.children or [])
    return ""
