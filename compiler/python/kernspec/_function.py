"""Gives each op a real function, so that Python binds its arguments and help() shows them."""

from __future__ import annotations

import keyword
import textwrap
from typing import TYPE_CHECKING, Any

from ._call import RANGE_KEYWORDS
from ._generic import Generic

if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from ._call import Instance


def python_names(names: list[str]) -> list[str]:
    """The names, with underscores after any that Python reserves or that came before."""
    chosen: list[str] = []
    for name in names:
        free = name
        while keyword.iskeyword(free) or free == "__debug__" or free in chosen:
            free += "_"
            while free in names:
                free += "_"
        chosen.append(free)
    return chosen


def _tuple(names: Iterable[str]) -> str:
    return f"({''.join(name + ', ' for name in names)})"


def _documentation(instances: list[Instance], sizes: list[str]) -> str:
    op = instances[0].op
    lines = []
    for parameter in op["parameters"]:
        lines.append(parameter["declaration"])
        if parameter["documentation"]:
            lines.append(textwrap.indent(parameter["documentation"], "    "))
    parts = [op["documentation"], "\n".join(lines)]
    if sizes:
        parts.append(f"Sizes that no input fixes: {', '.join(sizes)}.")
    if op["generic_name"]:
        parts.append(f"Instances: {', '.join(each.op['name'] for each in instances)}.")
    outputs = [each["name"] for each in op["parameters"] if each["role"] == "out"]
    if outputs:
        parts.append(f"Returns {', '.join(outputs)}.")
    return "\n\n".join(part for part in parts if part)


def make_function(name: str, module: str, instances: list[Instance]) -> Callable[..., Any]:
    """Only names go into the source, and the compiler has checked that they are identifiers."""
    first = instances[0]
    parameters = first.op["parameters"]
    declared = [parameter["name"] for parameter in parameters]
    free = [first.op["sizes"][size] for size in first.free_sizes]
    extra = list(RANGE_KEYWORDS) if first.op["is_extern"] else []
    *names, target = python_names([*declared, *free, *extra, "call"])
    sizes = names[len(declared) : len(declared) + len(free)]
    work = names[len(declared) + len(free) :]

    roles = [parameter["role"] for parameter in parameters]
    signature = [names[at] for at, role in enumerate(roles) if role not in ("out", "local")]
    optional = [*work[1:], *sizes, *(names[at] for at, role in enumerate(roles) if role == "out")]
    if optional:
        signature += ["*", *work[:1], *(f"{each}=None" for each in optional)]
    scalars = _tuple(names[scalar.place] for scalar in first.scalars)
    arrays = _tuple(names[array.place] for array in first.arrays)
    source = (
        f"lambda {', '.join(signature)}: "
        f"{target}({scalars}, {arrays}, {_tuple(sizes)}, {_tuple(work) if work else None})"
    )
    op = first if len(instances) == 1 else Generic(instances)
    code = compile(source, f"<{module}>", "eval")
    function: Callable[..., Any] = eval(code, {target: op.call})
    function.__code__ = function.__code__.replace(co_name=name, co_qualname=name)
    function.__name__ = function.__qualname__ = name
    function.__module__ = module
    function.__doc__ = _documentation(instances, sizes)
    return function
