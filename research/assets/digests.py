"""Two touches that mkdocs.yml cannot express. The pages work without them."""

import re

from mkdocs.plugins import CombinedEvent, event_priority


def _spell_adr(items):
    for item in items:
        if item.is_section:
            item.title = re.sub(r"^Adr(?=s?$)", "ADR", item.title)
            _spell_adr(item.children)


def on_nav(nav, **_):
    """MkDocs names a menu section after its folder, which gives "Adr"."""
    _spell_adr(nav.items)


@event_priority(100)
def _rows_as_paragraphs(context, page, **_):
    """A search preview shows the paragraph that matched. Without this, a whole table or list is one."""
    context["shown_content"] = page.content
    rows = re.sub(r"<(/?)(?:tr|li)>", r"<\1p>", re.sub(r"</?[uo]l>", "", page.content))
    page.content = re.sub(r"</td>\s*(?=<td)", " · </td>", rows)


@event_priority(-100)
def _restore_rows(context, page, **_):
    page.content = context.pop("shown_content")


# The search index is filled between these two.
on_page_context = CombinedEvent(_rows_as_paragraphs, _restore_rows)
