"""The base class of primitives."""

import copy
import sys
import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, ClassVar, Self

from ._handles import GoHandle, RemovableHandle, lend, require_callable, take
from ._native import Caller, Op, glue
from ._register import registered_bprop
from ._signature import Abstract, PrimType, Signature, make_binder

if TYPE_CHECKING:
    import inspect

Function = Callable[..., Any]

# The runtime's roles.
_COMPUTE, _BPROP, _CHECK, _INFER, _INFER_VALUE = range(5)


class _Setting:
    """A property that lives in Go."""

    def __init__(self, getter: str, setter: str, convert: Function) -> None:
        self._getter, self._setter = "adapter_Primitive_" + getter, "adapter_Primitive_" + setter
        self._convert = convert

    def __get__(self, primitive: "Primitive | None", owner: type) -> Any:
        return self if primitive is None else self._convert(getattr(glue, self._getter)(primitive._handle))

    def __set__(self, primitive: "Primitive", value: Any) -> None:
        getattr(glue, self._setter)(primitive._handle, self._convert(value), False)


class Primitive(Caller):
    """
    An op as an object. Its state lives in Go, so Go and kernels see the same primitive.

    To define an op in Python alone, subclass this and write any of these methods:

        compute(*args)            returns the result; vm_impl is another name for it
        bprop(*args, out, dout)   returns the gradient of each arg
        check(*abstracts)         raises to refuse a call
        infer(*abstracts)         returns (shape, dtype), or several, which the result must have
        infer_value(*values)      returns the result, or None to let compute run
    """

    __signatures__: ClassVar[Sequence[Signature]] = ()

    name = _Setting("Name", "SetName", str)
    instance_name = _Setting("InstanceName", "SetInstanceName", str)
    bprop_cls_name = _Setting("BpropClass", "SetBpropClass", str)
    prim_type = _Setting("Kind", "SetKind", PrimType)
    const_prim = _Setting("IsConst", "SetConst", bool)

    __recipe: tuple[tuple[Any, ...], dict[str, Any]]
    __op: Op[object] | None = None
    __binder: "inspect.Signature | None" = None

    def __new__(cls, *args: Any, **keywords: Any) -> Self:
        self = super().__new__(cls)
        self.__recipe = args, keywords
        return self

    def __init__(self, name: str | Op[object] | None = None) -> None:
        if isinstance(name, Op):
            self.__op = name
            self._start(glue.adapter_NewPrimitive(name.library, name.name))
        else:
            self._start(glue.adapter_NewCustom(name or type(self).__name__))

    def _start(self, handle: int) -> None:
        # Go refers to these functions only weakly, so that Python can collect cycles through them.
        self.__functions: dict[int | str, partial[Any]] = {}
        self.__keeper = GoHandle(handle)
        vars(self)["_handle"] = handle
        self._aim(handle, sys.maxsize)
        lend(partial(glue.adapter_Primitive_Attach, handle), weakref.ref(self))

        cls = type(self)
        for role, method in (_COMPUTE, "vm_impl"), (_COMPUTE, "compute"), (_INFER_VALUE, "infer_value"):
            if hasattr(cls, method):
                self.__set_function(role, partial(getattr(self, method)))
        for role, method in (_CHECK, "check"), (_INFER, "infer"):
            if hasattr(cls, method):
                self.__set_function(role, partial(_with_abstracts, getattr(self, method)))
        if cls.get_bprop is not Primitive.get_bprop:
            self.__set_function(_BPROP, partial(_late_bprop, self))
        elif hasattr(cls, "bprop"):
            self.__set_function(_BPROP, partial(getattr(self, "bprop")))  # noqa: B009
        if cls.__signatures__:
            self.set_signatures(cls.__signatures__)

    @cached_property
    def _handle(self) -> int:
        """Reached only if a subclass has not called __init__."""
        Primitive.__init__(self)
        return self.__keeper.id

    def __set_function(self, role: int, function: partial[Any]) -> None:
        lend(partial(glue.adapter_Primitive_SetFunction, self._handle, role), weakref.ref(function))
        self.__functions[role] = function

    def _bind(self, args: tuple[Any, ...], keywords: dict[str, Any] | None) -> Iterable[Any]:
        """Returns one value for each parameter. A plain positional call does not come here."""
        name = self.name  # also starts a primitive whose __init__ has not
        if self.__binder is not None:
            bound = self.__binder.bind(*args, **keywords or {})
            bound.apply_defaults()
            return bound.arguments.values()
        if keywords:
            raise TypeError(f"{name} has no signatures, so it takes no keywords")
        return args

    @staticmethod
    def identity(name: str = "Identity") -> "Primitive":
        """Returns a primitive that returns its args: a place in the graph for a hook."""
        return _Identity(name)

    # Attributes

    def add_prim_attr(self, name: str, value: object) -> Self:
        """Sets an attribute: None, a number, str, dtype or tensor, or tuples and lists of those."""
        lend(partial(glue.adapter_Primitive_SetAttr, self._handle, name), value)
        return self

    def del_prim_attr(self, name: str) -> Self:
        if not glue.adapter_Primitive_DeleteAttr(self._handle, name):
            raise KeyError(name)
        return self

    @property
    def attrs(self) -> dict[str, Any]:
        """A copy of all attributes."""
        return dict(take(glue.adapter_Primitive_Attrs(self._handle)))

    # Signatures and inference

    @property
    def signatures(self) -> tuple[Signature, ...]:
        return tuple(Signature._decode(*fields) for fields in take(glue.adapter_Primitive_Signatures(self._handle)))

    def set_signatures(self, signatures: Sequence[Signature]) -> None:
        """Sets the parameters. The methods then get one value for each, and a variadic one is a tuple."""
        encoded = [signature._encode() for signature in signatures]
        binder = make_binder(signatures)
        lend(partial(glue.adapter_Primitive_SetSignatures, self._handle), encoded)
        self.__binder = binder if signatures else None
        positional = all(signature.kind == "positional" for signature in signatures)
        self._aim(self._handle, sys.maxsize if positional else 0)

    @property
    def const_input_indexes(self) -> tuple[int, ...]:
        """The inputs whose elements inference sees."""
        return tuple(take(glue.adapter_Primitive_ConstInputs(self._handle)))

    @const_input_indexes.setter
    def const_input_indexes(self, indexes: Sequence[int]) -> None:
        lend(partial(glue.adapter_Primitive_SetConstInputs, self._handle), tuple(indexes))

    def __run(self, role: int, args: tuple[object, ...]) -> Any:
        return take(lend(partial(glue.adapter_Primitive_Run, self._handle, role), args))

    def run_check(self, *args: object) -> None:
        self.__run(_CHECK, args)

    def run_infer(self, *args: object) -> Any:
        return self.__run(_INFER, args)

    def run_infer_value(self, *args: object) -> Any:
        return self.__run(_INFER_VALUE, args)

    def run_compute(self, *args: object) -> Any:
        """Runs the compute method by itself, with no binding, inference or recording of this op."""
        return self.__run(_COMPUTE, args)

    @property
    def has_compute(self) -> bool:
        """Whether there is a compute method or a kernel."""
        return glue.adapter_Primitive_HasCompute(self._handle)

    # Gradients and hooks

    def get_bprop(self) -> Function | None:
        """Returns the gradient function, if it is in Python. A subclass may define this in place of bprop."""
        return getattr(self, "bprop", None) or (self.__op and registered_bprop(self.__op))

    def set_hook(self, hook: Function) -> RemovableHandle:
        """
        Sets the one hook, which runs when a backward pass reaches a call of this primitive.

        With the attribute "bprop" it is a cell bprop, hook(*inputs, out, dout). With
        "cell_hook" it is a cell hook, hook(cell_id, (output_grad,), (input_grad,)).
        With neither it is a variable hook, hook((grad,)).
        """
        require_callable(hook)
        function = partial(_forward, hook)
        removal = lend(partial(glue.adapter_Primitive_SetHook, self._handle), weakref.ref(function))
        functions, current = self.__functions, weakref.ref(function)
        functions["hook"] = function
        return RemovableHandle(removal, lambda: functions.get("hook") is current() and functions.pop("hook", None))

    @property
    def hook(self) -> Function | None:
        """The hook, or None. If Go has set it, this is run_hook."""
        if not glue.adapter_Primitive_HasHook(self._handle):
            return None
        function: Function = self.__functions["hook"].args[0] if "hook" in self.__functions else self.run_hook
        return function

    def copy_hook(self, source: "Primitive") -> None:
        """Takes the hook of another primitive, and what marks it as a cell bprop."""
        if not isinstance(source, Primitive):
            raise TypeError(f"a hook can be copied only from a Primitive, not {type(source).__name__}")
        glue.adapter_Primitive_CopyHook(self._handle, source._handle)
        if "hook" in source.__functions:
            self.__functions["hook"] = source.__functions["hook"]
        else:
            self.__functions.pop("hook", None)

    def run_hook(self, *args: object, after: Sequence[object] | None = None) -> tuple[Any, ...]:
        """
        Runs the hook by itself on (*inputs, out, dout), with its checks, and returns gradients.

        A cell hook needs two visits: `after` gives the args of the first.
        """
        visits = (args,) if after is None else (after, args)
        return tuple(take(lend(partial(glue.adapter_Primitive_RunHook, self._handle), visits)))

    # Copies

    def clone(self) -> Self:
        """Runs __init__ again, and copies the state. A change to one does not reach the other."""
        return copy.deepcopy(self)

    def __reduce__(self) -> tuple[object, ...]:
        return _rebuild, (type(self), *self.__recipe), self.__getstate__()

    def __getstate__(self) -> dict[str, Any]:
        settings = ("name", "instance_name", "bprop_cls_name", "prim_type", "const_prim", "const_input_indexes")
        return {
            "settings": {name: getattr(self, name) for name in settings},
            "fields": {k: v for k, v in vars(self).items() if k != "_handle" and not k.startswith("_Primitive__")},
            "attrs": self.attrs,
            "signatures": self.signatures if self.__op is None else None,
            "hook": self.hook if "hook" in self.__functions else None,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        for name, value in state["settings"].items():
            setattr(self, name, value)
        vars(self).update(state["fields"])
        for name in self.attrs:
            self.del_prim_attr(name)
        for name, value in state["attrs"].items():
            self.add_prim_attr(name, value)
        if state["signatures"] is not None:
            self.set_signatures(state["signatures"])
        if state["hook"] is not None:
            self.set_hook(state["hook"])

    def __repr__(self) -> str:
        fields = {k: v for k, v in vars(self).items() if not k.startswith("_")} if self.__op else {}
        shown = ", ".join(f"{name}={value!r}" for name, value in (fields | self.attrs).items())
        return f"Prim[{self.name}]" + (f"<{shown}>" if shown else "")


class _Identity(Primitive):
    def __init__(self, name: str) -> None:
        self._start(glue.adapter_NewIdentity(name))


def _rebuild(cls: type[Primitive], args: tuple[Any, ...], keywords: dict[str, Any]) -> Primitive:
    return cls(*args, **keywords)


def _forward(function: Function, *args: object) -> Any:
    return function(*args)


def _with_abstracts(method: Function, *args: tuple[Any, Any, Any]) -> Any:
    return method(*(Abstract(*arg) for arg in args))


def _late_bprop(primitive: Primitive, *args: object) -> Any:
    """get_bprop may need fields that __init__ sets later, so it is asked only now."""
    bprop = primitive.get_bprop()
    if bprop is None:
        raise NotImplementedError(f"get_bprop of {primitive.name} returned None")
    return bprop(*args)
