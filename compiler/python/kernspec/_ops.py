"""Compiles specs."""

from __future__ import annotations

import math
import os
import types
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core
from ._call import Instance
from ._errors import SpecWarning
from ._function import make_function, python_names

if TYPE_CHECKING:
    from collections.abc import Mapping

    from ._device import DeviceLike

    Defines = Mapping[str, int | float | str | np.number[Any]]


class Ops(types.ModuleType):
    """A compiled spec: a module with a function for each op, and the spec's scalar constants."""

    def __getattr__(self, name: str) -> Any:
        known = ", ".join(self.__dict__.get("__all__", ())) or "nothing"
        raise AttributeError(f"the spec '{self.__name__}' has no '{name}'; it has {known}")

    def __repr__(self) -> str:
        return f"<kernspec.Ops {self.__name__!r}>"


def _spell(name: str, value: object) -> str:
    """A value as a spec would write it."""
    if isinstance(value, str):
        return value
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, int | np.integer):
        return str(int(value))
    if not isinstance(value, float | np.floating):
        raise TypeError(f"defines: '{name}' must be a number or text, not {type(value).__name__}")
    return "NAN" if math.isnan(value) else repr(float(value)).replace("inf", "INFINITY")


def _compile(text: bytes, path: str, defines: Defines | None, device: DeviceLike) -> Ops:
    overrides = [(name, _spell(name, value)) for name, value in (defines or {}).items()]
    program, said, (constants, described) = _core.compile(os.fsencode(path), text, overrides)
    if said:
        warnings.warn(said.rstrip(), SpecWarning, stacklevel=3)
    functions: dict[str, list[Instance]] = {}
    for index, op in enumerate(described):
        instance = Instance(program, index, op, device)
        if op["generic_name"]:
            functions.setdefault(op["generic_name"], []).append(instance)
        functions[op["name"]] = [instance]

    ops = Ops(Path(path).stem, f"The ops of {path}.")
    members = vars(ops)
    taken = [*dir(Ops), *members, "__all__"]
    names = python_names([*taken, *functions, *(name for name, _ in constants)])[len(taken) :]
    members["__all__"] = names
    for name, instances in zip(names, functions.values(), strict=False):
        members[name] = make_function(name, ops.__name__, instances)
    for name, (_, value) in zip(names[len(functions) :], constants, strict=True):
        members[name] = value
    return ops


def load(
    path: str | os.PathLike[str], *, defines: Defines | None = None, device: DeviceLike = None
) -> Ops:
    """Compiles a .kspec file.

    `defines` replaces the values of scalar constants. `device` is where calls on NumPy arrays run,
    and is anything that `kernspec.device` takes.
    """
    with open(path, "rb") as file:
        text = file.read(_core.MAX_SOURCE_BYTES + 1)
    return _compile(text, os.fsdecode(path), defines, device)


def compile(
    text: str | bytes,
    *,
    defines: Defines | None = None,
    device: DeviceLike = None,
    path: str | os.PathLike[str] = "<spec>",
) -> Ops:
    """Like `load`, for a spec's text. Messages name it as `path`, and imports start from there."""
    if not isinstance(text, str | bytes):
        raise TypeError(f"compile takes a spec's text, not {type(text).__name__}; try load")
    data = text.encode(errors="surrogateescape") if isinstance(text, str) else text
    return _compile(data, os.fsdecode(path), defines, device)
