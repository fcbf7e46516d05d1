"""The base class of primitives."""

from contextlib import suppress

from ._native import Op, glue


class Primitive:
    """An op as an object. Its state lives in Go."""

    def __init__(self, op: Op[object]) -> None:
        self.__handle = glue.adapter_NewPrimitive(op.library, op.name)
        glue.IncRef(self.__handle)

    def __del__(self) -> None:
        # __init__ may have failed, and the child of a fork cannot reach Go.
        with suppress(AttributeError, RuntimeError):
            glue.DecRef(self.__handle)

    @property
    def name(self) -> str:
        """The name of the op's class."""
        return glue.adapter_Primitive_Name(self.__handle)

    @property
    def instance_name(self) -> str:
        """A name for this one primitive."""
        return glue.adapter_Primitive_InstanceName(self.__handle)

    @instance_name.setter
    def instance_name(self, name: str) -> None:
        glue.adapter_Primitive_SetInstanceName(self.__handle, name, False)
