"""The corpus as MindSpore's own generator reads it, so that nothing expected comes from opgen."""

import gzip
import json
import os
from dataclasses import dataclass

from values import OMITTED, DType

DEVICES = {"cpu": "CPU", "gpu": "GPU", "ascend": "Ascend"}

PAIR_HANDLERS = ["to_pair", "to_2d_paddings"]
LAST_PAIR_HANDLERS = ["to_kernel_size", "to_strides", "to_dilations", "to_rates", "to_output_padding"]


class Arg:
    def __init__(self, place, facts):
        self.place, self.name, self.handler = place, facts["name"], facts["arg_handler"]
        self.prim_init, self.written = facts["prim_init"], facts["rw"] == "write"

        # What a caller may pass. The first is what the kernel gets.
        self.types = [name.lower().replace("typeid", "type") for name in [facts["dtype"], *facts["type_cast"]]]
        if self.handler == "str_to_enum":
            self.types = ["str"]
        elif self.handler in PAIR_HANDLERS + LAST_PAIR_HANDLERS:
            self.types = ["tuple[int]", "list[int]", "int"] + ["float"] * (self.handler == "to_pair")
        self.type = self.types[0]

        self.default = facts.get("default", OMITTED)
        if isinstance(self.default, list):
            self.default = tuple(self.default)
        elif isinstance(self.default, str) and self.type == "type":
            self.default = DType(self.default)
        self.required = self.default is OMITTED


class Op:
    def __init__(self, name, facts):
        self.name, self.class_name, self.function = name, facts["class"], facts["function"]
        self.has_class, self.view, self.comm = not facts["class_disabled"], facts["view"], facts["comm_op"]
        self.args = [Arg(place, arg) for place, arg in enumerate(facts["args"])]
        self.aclnn = facts["aclnn"]
        self.returns, self.groups = facts["returns"], facts["dtype_groups"]
        self.has_inner_class = any(arg.prim_init for arg in self.args)
        self.named_in_python = bool(self.function) or self.has_class or self.has_inner_class
        self.devices = [device for device, key in DEVICES.items() if (facts["dispatch"] or {}).get(key) != "none"]

    def arg(self, name):
        return next((arg for arg in self.args if arg.name == name), None)


@dataclass(frozen=True)
class Form:
    """An overload on one interface."""

    op: Op
    method: bool
    params: tuple  # the args in the caller's order, a method's receiver first
    positional: int  # how many of those can go by position
    gathers: bool  # the first after the receiver takes all positional values
    fallback: str
    fallback_on: tuple


def _form(facts, method):
    op = ALL_OPS[facts["op"]]
    receiver = [arg for name in ("input", "x", "input_x") if (arg := op.arg(name))][: int(method)]
    others = [arg for arg in op.args if arg not in receiver]
    return Form(
        op,
        method,
        params=(*receiver, *others),
        positional=len(op.args) - len(facts["kwonly"]),
        gathers=bool(others) and others[0].name == facts["varargs"],
        fallback=facts["py_method"],
        fallback_on=tuple(device for device, key in DEVICES.items() if facts["devices"][key] == "py_method"),
    )


def forms(api, method):
    """Returns the API's overloads on one interface, by their place among all of them."""
    interface = "tensor" if method else "function"
    return {place: _form(facts, method) for place, facts in enumerate(APIS[api]) if interface in facts["interfaces"]}


with gzip.open(os.environ["CORPUS_FACTS"]) as _file:
    _FACTS = json.load(_file)

ALL_OPS = {name: Op(name, facts) for name, facts in _FACTS["ops"].items()}
OPS = [op for op in ALL_OPS.values() if not op.name.startswith("deprecated_")]
APIS = _FACTS["apis"]
