import os
import subprocess
import sys
from pathlib import Path

import openpyxl
import pytest

from siftlab.data.listing import find_images, fingerprint, list_data
from siftlab.errors import InputError


def touch(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def column(source, field, by="name", **options):
    return {getattr(row, by): getattr(row, field) for row in list_data(source, **options).rows}


def sheet_of(folder, text, encoding="utf-8"):
    (folder / "sheet.csv").write_bytes(text.encode(encoding))
    return folder / "sheet.csv"


def test_class_folders_are_read_through_nesting_links_and_clutter(tmp_path):
    touch(tmp_path, "away/one.jpg", "away/class/a.png")
    root = touch(
        tmp_path / "data",
        *("cat/a.JPEG", "cat/trip/a.jpg", "007/a.jpg", "loose.jpg", "cat/clip.mov"),
        *("cat/._a.jpg", "cat/.hidden/a.jpg", "cat/@eaDir/a.jpg", "__MACOSX/cat/a.jpg"),
        *("cat/Thumbs.db", "cat/notes.txt", "empty/.DS_Store"),
    )
    (root / "007/linked.jpg").symlink_to("../../away/one.jpg")
    (root / "007/itself.jpg").symlink_to("itself.jpg")
    (root / "linked").symlink_to("../away/class")
    (root / "cat/trip/loop").symlink_to(root)
    assert list(column(root, "label").items()) == [
        ("007/a.jpg", "007"),
        ("007/itself.jpg", "007"),
        ("007/linked.jpg", "007"),
        ("cat/a.JPEG", "cat"),
        ("cat/trip/a.jpg", "cat"),
        ("linked/a.png", "linked"),
    ]
    named = [warning.rpartition(": ")[2] for warning in list_data(root).warnings]
    assert named == ["cat/clip.mov", "loose.jpg", "empty/"]


def test_a_flat_folder_is_labelled_by_stem_and_a_nested_one_on_request(tmp_path):
    flat = touch(tmp_path / "flat", "007.jpg", "v1.2.png")
    assert column(flat, "label") == {"007.jpg": "007", "v1.2.png": "v1.2"}
    nested = touch(tmp_path / "nested", "canon/1.jpg", "palm/1.jpg", "2.jpg")
    assert list(column(nested, "label", label_from="stem").values()) == ["2", "1", "1"]


@pytest.mark.parametrize(
    "sides",
    [
        {"train": "train", "test": "test"},
        {"Train": "train", "VAL": "test"},
        {"training": "train", "validation": "train", "testing": "test"},
        {"train": ""},
    ],
)
def test_split_folders_are_sides_and_never_classes(sides, tmp_path):
    touch(tmp_path, *(f"{part}/{label}/a.jpg" for part in sides for label in ("cat", "dog")))
    found = {(row.name.split("/")[0], row.side, row.label) for row in list_data(tmp_path).rows}
    assert found == {(*side, label) for side in sides.items() for label in ("cat", "dog")}


def test_each_side_has_its_own_layout_and_other_folders_are_reported(tmp_path):
    touch(tmp_path, "train/mona.jpg", "test/mona/visit.jpg", "extra/a.jpg")
    assert column(tmp_path, "label") == {"train/mona.jpg": "mona", "test/mona/visit.jpg": "mona"}
    assert "extra/a.jpg" in list_data(tmp_path).warnings[0]


def test_train_among_vehicles_is_a_class(tmp_path):
    touch(tmp_path, "bus/a.jpg", "train/a.jpg")
    assert column(tmp_path, "side", by="label") == {"bus": "", "train": ""}


CLEAN = "path,label\nb/1.jpg,Größe\na/1.jpg,007\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN, "utf-8"),
        (CLEAN, "utf-8-sig"),
        (CLEAN.replace(",", ";").replace("\n", "\r\n"), "cp1252"),
        (CLEAN.replace(",", "\t"), "utf-16"),
        (CLEAN.replace("/", "\\").replace("\n", "\r"), "utf-8"),
        ("My photos, 2020\n\n Label ;Note;PATH\nGröße ;a, b;./b/1.jpg\n;;\n007;;a/1.jpg", "utf-8"),
        (CLEAN.replace("\na", "\npath,label\na"), "utf-8"),
    ],
)
def test_a_sheet_from_excel_lists_what_its_folder_does(text, encoding, tmp_path):
    touch(tmp_path, "a/1.jpg", "b/1.jpg")
    listing = list_data(sheet_of(tmp_path, text, encoding))
    assert [row.path for row in listing.rows] == [row.path for row in list_data(tmp_path).rows]
    assert [row.label for row in listing.rows] == ["007", "Größe"]
    assert not listing.problems


def test_labels_are_kept_as_typed(tmp_path):
    labels = ["007", "NA", "1E2", "10", "2", "=1+1", "<b>", "a_b & c", "$x$", "{y}", "a/b", "a, b"]
    lines = [f'{index:02d}.jpg,"{label}"' for index, label in enumerate(labels)]
    sheet = sheet_of(tmp_path, "\n".join(["path,label", *lines]))
    assert list(column(sheet, "label").values()) == labels


def test_a_workbook_is_read_as_it_is_shown(tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Read me first"])
    page = workbook.create_sheet()
    page.append(["Title"])
    page.append(["Path", "Label", "Group", "Split"])
    page.append(["a.jpg", 7, "visit", "Train"])
    page.append(["b.jpg", 2.0, None, "train"])
    page.append([])
    page.append(["c.jpg", "NA", 1, "val"])
    page.append(["d.jpg", "#REF!", 1, "val"])
    page["B3"].number_format = "000"
    page.merge_cells("C3:C4")
    workbook.save(tmp_path / "sheet.xlsx")
    listing = list_data(tmp_path / "sheet.xlsx")
    assert [row[1:] for row in listing.rows] == [
        ("a.jpg", "007", "visit", "train"),
        ("b.jpg", "2", "visit", "train"),
        ("c.jpg", "NA", "1", "test"),
    ]
    assert listing.problems == ["sheet.xlsx, row 7: d.jpg has no label"]


def test_a_path_is_found_however_its_accents_are_stored(tmp_path):
    touch(tmp_path, "Danae\u0308.jpg")
    (row,) = list_data(sheet_of(tmp_path, "path,label\nDana\u00eb.jpg,a")).rows
    assert Path(row.path).exists()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (",cat,train", "no path"),
        ("b.jpg,,train", "b.jpg has no label"),
        ("b.jpg,cat,tarin", "the split is 'tarin'"),
        ("b.jpg,cat,", "the split is ''"),
        ("b.jpg,cat, big,train", "more cells than columns"),
        ('b.jpg,"cat,train\nc.jpg,dog,test', "a cell runs over several lines"),
    ],
)
def test_a_bad_row_is_named(line, cause, tmp_path):
    sheet = sheet_of(tmp_path, f"path,label,split\na.jpg,cat,train\n{line}")
    (problem,) = list_data(sheet).problems
    assert problem.startswith(f"sheet.csv, row 3: {cause}")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"file,class\na.jpg,cat", "`path` and `label`"),
        ("a.csv", b"path,label,label\na.jpg,cat,dog", "`label` appears twice"),
        ("a.csv", b"path,label\n", "no labelled images"),
        ("a.csv", b"path,label\na.jpg,\x81", "save it as CSV UTF-8"),
        ("a.xlsx", b"path,label", "not a readable xlsx"),
        ("a.jpg", b"", "neither a folder nor"),
        ("a", None, "no such folder or sheet"),
    ],
)
def test_what_is_no_data_is_refused_but_has_a_fingerprint(name, content, cause, tmp_path):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        list_data(tmp_path / name)
    assert fingerprint(tmp_path / name)


@pytest.mark.parametrize("name", [".", "sheet.csv"])
def test_the_fingerprint_follows_the_images_and_nothing_else(name, tmp_path):
    touch(tmp_path, "a/1.jpg", "b/1.jpg")
    sheet_of(tmp_path, CLEAN)
    seen = [fingerprint(tmp_path / name)]
    touch(tmp_path, "a/notes.txt", ".DS_Store")
    assert fingerprint(tmp_path / name) == seen[0]
    image = tmp_path / "a/1.jpg"
    for change in (lambda: os.utime(image, (1, 1)), lambda: image.write_text("x"), image.unlink):
        change()
        seen.append(fingerprint(tmp_path / name))
    assert len(set(seen)) == 4


def test_the_fingerprint_follows_the_sheet(tmp_path):
    before = fingerprint(sheet_of(tmp_path, CLEAN))
    assert fingerprint(sheet_of(tmp_path, CLEAN.replace("007", "seven"))) != before


def test_find_images_keeps_the_order_given_and_names_every_fault(tmp_path):
    touch(tmp_path, "z.dat", "in/b.jpg", "in/a/c.PNG", "in/notes.txt", "none/notes.txt")
    found = find_images([tmp_path / "z.dat", tmp_path / "in"])
    assert found == [tmp_path / name for name in ("z.dat", "in/a/c.PNG", "in/b.jpg")]
    with pytest.raises(InputError, match=r"none: holds no images\n.*gone: no such file"):
        find_images([tmp_path / "none", tmp_path / "gone"])


def test_listing_and_manifest_import_nothing_heavy():
    script = "import sys, siftlab.data.listing, siftlab.data.manifest; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert not {"numpy", "PIL", "pandas", "openpyxl"} & set(loaded)
