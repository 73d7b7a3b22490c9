"""Compiling, and what a compiled spec looks like."""

import gc
import inspect
import locale
import os
import pydoc
import re
import subprocess
import warnings
from pathlib import Path

import kernspec
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

ROOT = Path(__file__).parents[2]
CONSTANT = "const K = 1.5; op f(out v: f32) { each { v = K; } }"


def test_a_faulty_spec_raises_with_the_compilers_message(tmp_path):
    path = tmp_path / "faulty.kspec"
    path.write_text("op f(in v: f32[n], out w: f32[n]) {\n  each i < n { w[i] = v[i + 1]; }\n}\n")
    kspecc = os.environ.get("KSPECC", "kspecc")
    said = subprocess.run([kspecc, "--check", path], capture_output=True, text=True).stderr
    with pytest.raises(kernspec.SpecError) as raised:
        kernspec.load(path)
    assert "faulty.kspec:2:" in said
    assert str(raised.value) == said


def test_warnings_are_pythons():
    hashing = "op f(in v: u64[n], out w: u32[n]) { each i < n { w[i] = u32(v[i] * 0x9e3779b97f4a7c15); } }"  # noqa: E501
    with pytest.warns(kernspec.SpecWarning, match="as_u32"):
        kernspec.compile(hashing)


def test_files_as_users_save_them(tmp_path):
    (tmp_path / "café.kspec").write_text("const K = 7;")
    path = tmp_path / "3 my photos.kspec"
    text = 'import "café.kspec";\r\n/// Ça va.\r\nop f(out v: i32) { each { v = K; } }'
    path.write_bytes(text.encode("utf-8-sig"))
    for ops in kernspec.load(path), kernspec.compile(text, path=path):
        assert ops.K == 7
        assert ops.f.__doc__.startswith("Ça va.")
    path.write_bytes(text.encode("utf-16"))
    with pytest.raises(kernspec.SpecError, match="UTF-16"):
        kernspec.load(path)
    with pytest.raises(kernspec.SpecError, match="larger than the limit"):
        kernspec.compile(" " * (2 << 20))
    with pytest.raises(FileNotFoundError):
        kernspec.load(tmp_path / "absent.kspec")
    with pytest.raises(TypeError, match="try load"):
        kernspec.compile(path)


def test_defines():
    assert kernspec.compile(CONSTANT, defines={"K": np.float32(-0.25)}).f() == -0.25
    for value, expected in (1e-7, 1e-7), (3, 3), ("1.0 / 4", 0.25), (-np.inf, -np.inf):
        assert kernspec.compile(CONSTANT, defines={"K": value}).K == expected
    with pytest.raises(ValueError, match="no constant 'J'"):
        kernspec.compile(CONSTANT, defines={"J": 1})
    with pytest.raises(TypeError, match="'K' must be a number"):
        kernspec.compile(CONSTANT, defines={"K": None})


def test_a_decimal_comma_changes_nothing(tmp_path, monkeypatch):
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", tmp_path / "de"], check=True)
    monkeypatch.setenv("LOCPATH", str(tmp_path))
    locale.setlocale(locale.LC_NUMERIC, "de")
    try:
        assert kernspec.compile(CONSTANT).f() == 1.5
        assert locale.localeconv()["decimal_point"] == ","
    finally:
        locale.setlocale(locale.LC_NUMERIC, "C")


def test_signatures_and_help(ops):
    assert str(inspect.signature(ops.brighten)) == "(src, gain, *, dst=None, counts=None)"
    assert str(inspect.signature(ops.count_up)) == "(start, *, n=None, v=None)"
    page = pydoc.render_doc(ops, renderer=pydoc.plaintext)
    for words in "brighten(src, gain", "Scales a picture", "1 changes nothing", "LEVELS = 256":
        assert words in page
    with pytest.raises(AttributeError, match="has no 'brighter'; it has brighten, add, add_i32"):
        _ = ops.brighter


def test_pythons_keywords_get_underscores():
    ops = kernspec.compile(
        """/// "'''\\ is only text.
        op lambda(in class: i32[None], class_: i32, call: i32, out is: i32[def]) {
            each i < def { is[i] = class_ + call; }
        }"""
    )
    signature = "(class__, class_, call, *, def_=None, is_=None)"
    assert str(inspect.signature(ops.lambda_)) == signature
    assert ops.lambda_.__doc__.startswith("\"'''\\ is only text.")
    assert_array_equal(ops.lambda_([0], 2, 3, def_=2), [5, 5])


def test_a_dropped_spec_leaves_nothing_in_the_device():
    """The next descriptor is apt to get the same address, by which a context knows an op."""
    for value in (0.5, 1.5) * 3:
        assert kernspec.compile(CONSTANT, defines={"K": value}).f() == value
        gc.collect()


def test_every_stock_spec_loads():
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        stock = {path.stem: kernspec.load(path) for path in ROOT.glob("specs/*.kspec")}
    values = np.linspace(0, 1, 100)
    assert_allclose(stock["vector"].multiply(values, values), values**2)


def test_the_page_on_python_runs(tmp_path, monkeypatch):
    page = (ROOT / "docs/python.md").read_text()
    monkeypatch.chdir(tmp_path)
    Path("photo.kspec").write_text(re.findall("```kspec\n(.*?)```", page, re.DOTALL)[0])
    names = {}
    for example in re.findall("```python\n(.*?)```", page, re.DOTALL):
        exec(example, names)
    assert names["counts"].get().sum() == names["src"].size
