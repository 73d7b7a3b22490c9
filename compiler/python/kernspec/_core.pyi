"""The C extension. Shapes and strides have one item for each axis of the runtime's array."""

from typing import Any, Literal, NewType, TypeAlias, TypedDict

from numpy.typing import NDArray

Context = NewType("Context", object)
Array = NewType("Array", object)
Program = NewType("Program", object)

Sizes: TypeAlias = tuple[int, ...]
Type: TypeAlias = tuple[int, int, int, int]  # a kspec_type: scalar, lanes, rank, is_image
Range: TypeAlias = tuple[Sizes, Sizes, Sizes]  # an extern op's global size, local size and offset
Facts: TypeAlias = tuple[str, str, str, bool, bool, bool, bool, bool, int, int, int]

class Parameter(TypedDict):
    name: str
    role: Literal["scalar", "in", "out", "inout", "local"]
    element: str  # of one lane, such as "u8"
    type: Type
    keeps: bool  # the op may leave elements as they were
    may_alias: int  # bit k: this output may be the very same view as parameter k
    extents: list[tuple[int, int, int]]  # axis, size, excess: the extent is that size + excess
    declaration: str
    documentation: str

class Op(TypedDict):
    name: str
    generic_name: str | None
    documentation: str
    is_extern: bool
    has_loops: bool  # or swaps, between its passes
    is_shaped_by_scalars: bool  # the sizes alone may not settle its arrays' shapes
    parameters: list[Parameter]
    sizes: list[str]

VERSION: str
MAX_SOURCE_BYTES: int

def devices() -> list[Facts]: ...
def open(name: str | None, /) -> Context: ...
def adopt(queue: int, /) -> Context: ...
def describe(context: Context, /) -> tuple[Facts, int, int, bool]:
    """Also its cl_device_id, its cl_command_queue, and whether that is in order."""

def finish(context: Context, /) -> None: ...
def new(context: Context, type: Type, shape: Sizes, /) -> Array: ...
def wrap(
    context: Context, type: Type, memory: int, offset: int, shape: Sizes, strides: Sizes, /
) -> Array: ...
def handle(array: Array, /) -> int: ...
def transfer(array: Array, host: NDArray[Any], upload: bool, /) -> None: ...
def copy(to: Array, source: Array, /) -> None: ...
def clear(array: Array, /) -> None: ...
def compile(
    path: bytes, text: bytes, defines: list[tuple[str, str]], /
) -> tuple[Program, str, tuple[list[tuple[str, int | float]], list[Op]]]:
    """The program, the compiler's warnings, and the constants and ops."""

def shapes(
    program: Program, op: int, context: Context, scalars: bytes, sizes: Sizes, /
) -> list[Sizes]:
    """Each array's shape, with a last axis for lanes."""

def run(
    program: Program,
    op: int,
    context: Context,
    scalars: bytes,
    arrays: list[Array],
    range: Range | None,
    in_order: bool,
    /,
) -> None: ...
def run_on_host(
    program: Program,
    op: int,
    context: Context,
    scalars: bytes,
    arrays: list[NDArray[Any]],
    sizes: Sizes,
    /,
) -> None: ...
