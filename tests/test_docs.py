import doctest
import re

import pytest
from paths import ROOT
from write_reference import escaped, reference

from mijnlieff import __version__
from mijnlieff.cli.main import COMMANDS, command_parser

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "".join(page.read_text("utf-8") for page in PAGES if page.name not in ("CHANGELOG.md", "reference.md"))


@pytest.mark.parametrize("page", [page for page in PAGES if ">>> " in page.read_text()], ids=lambda page: page.name)
def test_the_python_examples(page):
    failed, attempted = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert attempted and not failed


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!http)([^)]+)\)", page.read_text())]
    assert links
    for page, link in links:
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), (page, link)
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings], (page, link)


def test_the_paths_that_the_manual_names_exist():
    paths = set(re.findall(r"[` ]((?:solver|results|cluster|cli|configs|scripts|tests)/[\w./*-]*)", MANUAL))
    assert paths and [path for path in paths if not any(ROOT.glob(path))] == []


def test_the_command_reference_is_current():
    assert (ROOT / "docs/reference.md").read_text("utf-8") == reference(), "run python scripts/write_reference.py"


def test_the_command_reference_has_every_flag_that_help_shows():
    sections = reference().split("\n## ")[1:]
    for name, section in zip(COMMANDS, sections, strict=True):
        flags = set(re.findall(r"--[\w-]+", command_parser(name).format_usage()))
        assert set(re.findall(r"^\| `(?:-\w, )?(--[\w-]+)", section, re.MULTILINE)) == flags, name


def test_help_texts_stay_text_in_the_reference():
    assert escaped("a|b, *.csv or <file>, `x_*|y`") == r"a\|b, \*.csv or \<file>, `x_*\|y`"


def test_the_citation_and_the_changelog_give_this_version():
    assert f"\nversion: {__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")
    assert re.findall(r"^## (\S+)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.MULTILINE)[0] == __version__
