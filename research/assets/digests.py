"""The MkDocs hook of ncu-digest. It adds the pages that a project leaves to its site, and improves search."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import yaml
from mkdocs.exceptions import PluginError
from mkdocs.plugins import CombinedEvent, event_priority
from mkdocs.structure.files import File

HERE = Path(__file__).resolve().parent
CONFIG = "ncu-digest.yaml"
_shown = {}


def _project():
    """The project's folder, if it leaves its overview pages to the site."""
    root = next((folder for folder in HERE.parents if (folder / CONFIG).is_file()), None)
    settings = root and yaml.safe_load((root / CONFIG).read_bytes()) or {}
    return root if any(f"{key}={value}".lower() == "overviews=site" for key, value in settings.items()) else None


def _command(root):
    """The ncu-digest that started MkDocs, else the project's own, else the one on the PATH."""
    if "NCU_DIGEST_COMMAND" in os.environ:
        return json.loads(os.environ["NCU_DIGEST_COMMAND"])
    for folder in (root, *root.parents):
        if own := shutil.which("ncu-digest", path=folder / "node_modules" / ".bin"):
            return [own]
        if (folder / ".pnp.cjs").is_file():
            corepack = shutil.which("corepack")
            return [*([corepack, "yarn"] if corepack else [shutil.which("yarn") or "yarn"]), "run", "ncu-digest"]
    if installed := shutil.which("ncu-digest"):
        return [installed]
    raise PluginError(
        f'{CONFIG} says "overviews: site", so the site needs ncu-digest, which is neither in node_modules nor on '
        'the PATH. Install it, or run "ncu-digest site build".'
    )


def _site_pages(docs):
    root = _project()
    if not root:
        return {}
    done = subprocess.run([*_command(root), "site", "pages"], cwd=root, capture_output=True, encoding="utf-8")
    if done.returncode:
        raise PluginError(f"ncu-digest could not make the overview pages. {done.stderr or done.stdout}")
    pages = {root / path: text for path, text in json.loads(done.stdout).items()}
    return {path.relative_to(docs).as_posix(): text for path, text in pages.items() if docs in path.parents}


@event_priority(100)
def on_files(files, config):
    docs = Path(config.docs_dir).resolve()
    _shown.clear()
    for uri, text in _site_pages(docs).items():
        if uri in files.src_uris and uri.endswith(".md"):
            _shown[uri] = text
            continue
        if uri in files.src_uris:
            files.remove(files.src_uris[uri])
        files.append(File.generated(config, uri, content=text))
    for file in list(files):
        path = Path(file.abs_src_path or "/").resolve()
        if path == HERE / "digests.js" and file.src_uri not in map(str, config.extra_javascript):
            config.extra_javascript.append(file.src_uri)
        elif path == HERE / "digests.py" or HERE / "__pycache__" in path.parents:
            files.remove(file)


def on_page_read_source(page, **_):
    return _shown.get(page.file.src_uri)


def _spell_adr(items):
    for item in items:
        if item.is_section:
            item.title = re.sub(r"^Adr(?=s?$)", "ADR", item.title)
            _spell_adr(item.children)


def on_nav(nav, **_):
    """MkDocs names a menu section after its folder, which gives "Adr"."""
    _spell_adr(nav.items)


_PARTS = re.compile(r"<h\d|</?details|<(summary|p)>((?:(?!</\1>).)*)</\1>(?=\s*<(?:table|p|details))|<table>.*?</table>", re.S)
_WORKLOAD = re.compile(r"\bat ([\w=-]+(?:\.\w+)*)(?:[,:]|\.?$)")


def _rows_of(table, workload):
    titles = re.findall(r"<th\b[^>]*>(.*?)</th>", table, re.S)
    for row in re.findall(r"<tr>(.*?)</tr>", table, re.S):
        if cells := re.findall(r"<td\b[^>]*>(.*?)</td>", row, re.S):
            named = [f"{title} {cell}" for title, cell in zip(titles[1:], cells[1:]) if cell not in ("", "–")]
            yield "<p>" + " · ".join([cells[0] + (f" at {workload}" if workload else ""), *named]) + "</p>"


def _with_rows_apart(html):
    """Each row of a table as a paragraph, with its columns' names and the workload that the table's caption gives."""
    workloads = [None]

    def rewrite(part):
        text = part[0]
        if text.startswith("<table"):
            return "".join(_rows_of(text, workloads[-1]))
        if text == "<details":
            workloads.append(workloads[-1])
        elif text == "</details":
            del workloads[max(1, len(workloads) - 1) :]
        elif not part[1]:
            workloads[-1] = None
        elif part[1] == "summary" or html[part.end() :].lstrip().startswith("<table"):
            workloads[-1] = next(iter(_WORKLOAD.findall(part[2])), workloads[-1])
        return text

    return re.sub(r"<(/?)li>", r"<\1p>", re.sub(r"</?[uo]l>", "", _PARTS.sub(rewrite, html)))


@event_priority(100)
def _index_rows(context, page, **_):
    """A search preview shows the paragraph that matched. Without this, a whole table or list is one."""
    context["shown_content"] = page.content
    page.content = _with_rows_apart(page.content)


@event_priority(-100)
def _restore_rows(context, page, **_):
    page.content = context.pop("shown_content")


# The search index is filled between these two.
on_page_context = CombinedEvent(_index_rows, _restore_rows)
