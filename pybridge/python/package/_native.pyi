"""The extension module: tensors, element types and the way into the dispatcher."""

from collections.abc import Callable
from typing import Any, Final, Generic, Protocol, TypeVar, final

from . import _glue
from ._handles import RemovableHandle

glue = _glue

_Result_co = TypeVar("_Result_co", covariant=True)
_Function = TypeVar("_Function", bound=Callable[..., object])

class SupportsDLPack(Protocol):
    def __dlpack__(self) -> Any: ...

@final
class DType:
    @property
    def name(self) -> str: ...
    @property
    def itemsize(self) -> int: ...

@final
class Tensor:
    @property
    def shape(self) -> tuple[int, ...]: ...
    @property
    def ndim(self) -> int: ...
    @property
    def dtype(self) -> DType: ...
    @property
    def device(self) -> str: ...
    requires_grad: bool
    grad: Tensor | None
    @property
    def is_leaf(self) -> bool: ...
    def requires_grad_(self, requires_grad: bool = True) -> Tensor: ...
    def detach(self) -> Tensor: ...
    def backward(
        self, gradient: Tensor | None = None, retain_graph: bool = False, create_graph: bool = False
    ) -> None: ...
    def register_hook(self, hook: Callable[[Tensor], Tensor | None]) -> RemovableHandle: ...
    def __dlpack__(
        self,
        *,
        stream: Any = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> Any: ...
    def __dlpack_device__(self) -> tuple[int, int]: ...

@final
class Op(Generic[_Result_co]):
    def __init__(self, library: str, name: str, /) -> None: ...
    @property
    def library(self) -> str: ...
    @property
    def name(self) -> str: ...
    def __call__(self, *args: object) -> _Result_co: ...
    def through(self, primitive: int, /, *args: object) -> _Result_co: ...
    def shortcut(self, function: _Function, /) -> _Function: ...

class Caller:
    def _aim(self, handle: int, counts: int, /) -> None: ...
    def __call__(self, *args: Any, **keywords: Any) -> Any: ...

def from_dlpack(x: SupportsDLPack, /) -> Tensor: ...
def register(item: object, /) -> int: ...
def swap_grad_enabled(enabled: bool, /) -> bool: ...
def watch_hooks(tensor: Tensor, /) -> None: ...
def extend_tensor(name: str, member: object, /) -> None: ...

registry: Final[dict[int, Any]]

# The default of a required parameter that follows an optional one.
REQUIRED: Final[Any]

bool_: Final[DType]
int8: Final[DType]
int16: Final[DType]
int32: Final[DType]
int64: Final[DType]
uint8: Final[DType]
uint16: Final[DType]
uint32: Final[DType]
uint64: Final[DType]
float16: Final[DType]
bfloat16: Final[DType]
float32: Final[DType]
float64: Final[DType]
complex64: Final[DType]
complex128: Final[DType]
