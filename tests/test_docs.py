"""The manual against the product."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from support import copy_classes, rows_of

import siftlab
from siftlab.planning.config import load_experiment

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "config/README.md", *sorted(ROOT.glob("docs/*.md"))]


def _blocks(page):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def _follow(page, folder):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, code in _blocks(page):
        command = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}[language]
        subprocess.run([*command, code], cwd=folder, env=os.environ | {"PATH": path}, check=True)


def test_the_walk_through_for_photos(demo, tmp_path):
    copy_classes(demo, tmp_path / "photos", per_class=6)
    (tmp_path / "new").mkdir()
    shutil.copy(sorted(demo.glob("classes/tissue/*"))[6], tmp_path / "new")
    _follow("docs/photos.md", tmp_path)
    assert [row["label"] for row in rows_of((tmp_path / "labels.csv").read_text())] == ["tissue"]
    assert len(list(tmp_path.glob("why/*.*g"))) == 1
    scores = rows_of((tmp_path / "comparison/scores.csv").read_text())
    assert {row["method"] for row in scores} == {"fscspm", "spm"}


def test_the_walk_through_for_a_catalogue(demo, tmp_path):
    (tmp_path / "catalogue").mkdir()
    for work in ("astronaut", "coins"):
        shutil.copy(demo / f"catalogue/train/{work}.jpg", tmp_path / "catalogue")
    for work in ("astronaut", "handwriting"):
        shutil.copytree(demo / "catalogue/test" / work, tmp_path / "visitors" / work)
    _follow("docs/catalogue.md", tmp_path)
    rows = rows_of((tmp_path / "works.csv").read_text())
    expected = ["astronaut", "astronaut", siftlab.NONE_OF_THESE]
    assert [row["label"] for row in rows[:2]] == expected[:2]
    assert [row["accepted"] for row in rows] == ["true", "true", "false"]
    predictions = rows_of((tmp_path / "trial/predictions.csv").read_text())
    assert [row["predicted"] for row in predictions] == expected
    scored = [float(row["score"]) for row in predictions]
    assert [float(row["score"]) for row in rows] == pytest.approx(scored, abs=2e-6)


def test_the_config_page_has_every_key_and_a_working_example():
    schema = (ROOT / "workflow/schemas/config.schema.yaml").read_text()
    page = (ROOT / "config/README.md").read_text(encoding="utf-8")

    def keys(rule):
        for key, inner in rule.get("properties", {}).items():
            yield from (key, *keys(inner))
        if isinstance(rule.get("additionalProperties"), dict):
            yield from keys(rule["additionalProperties"])

    assert [key for key in keys(yaml.safe_load(schema)) if f"`{key}`" not in page] == []
    ((_, example),) = _blocks("config/README.md")
    assert "small[size=128]" in load_experiment(yaml.safe_load(example)).methods


def test_every_public_name_is_documented():
    page = (ROOT / "docs/commands.md").read_text(encoding="utf-8")
    assert [name for name in siftlab.__all__ if name not in page] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            slugs = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            assert anchor in slugs, f"{target}#{anchor}"
