"""What a call must put in the transcript, by MindSpore's rules for handlers, casts and promotion."""

from dataclasses import replace

from spec import LAST_PAIR_HANDLERS, PAIR_HANDLERS
from values import HANDLE, OMITTED, Tensor, is_sequence, spell, split_type, vector

# The types of the tensors that numbers become. Each yields to the next.
NUMBER_DTYPES = {bool: "bool", int: "int64", float: "float32"}


def convert(arg, value):
    """Returns what the kernel gets for a value, before promotion."""
    if value is OMITTED:
        value = arg.default
    outer, item = split_type(arg.type)
    if value is None:
        return None
    if outer == "tensor":
        if is_sequence(value):
            return vector(*value)
        return value if isinstance(value, Tensor) else Tensor((value,), (), NUMBER_DTYPES[type(value)])
    if isinstance(value, Tensor) and item != "tensor":
        value = value.elements if item else value.elements[0]
    if not item:
        return _widen(outer, value)
    if not is_sequence(value):
        value = [value] * (2 if arg.handler in PAIR_HANDLERS + LAST_PAIR_HANDLERS else 1)
    if arg.handler in LAST_PAIR_HANDLERS and len(value) == 4:
        value = value[2:]
    return tuple(_widen(item, each) for each in value)


def _widen(type_name, value):
    return {"int": int, "float": float, "bool": bool}.get(type_name, lambda same: same)(value)


def received(op, values):
    args = [convert(arg, value) for arg, value in zip(op.args, values, strict=True)]
    for group in op.groups:
        members = [i for i in group if isinstance(args[i], Tensor)]
        votes = [args[i].dtype for i in members if op.args[i].default is not None]
        for i in members if votes else []:  # all tensors are int64, so whether a vote is a scalar's changes nothing
            args[i] = replace(args[i], dtype=max(votes, key=list(NUMBER_DTYPES.values()).index))
    return args


def made_by_kernel(type_name, place):
    """Returns a recording kernel's result, by its place among those that are not in place."""
    n = 900 + 10 * place
    return {
        "tensor": vector(n),
        "tuple[tensor]": (vector(n), vector(n + 1)),
        "number": n + 0.5,
        "int": n,
    }.get(type_name.lower(), (n, n + 1))


def _returned(op, args):
    if op.view:  # the kernel picks the first element of the base
        base = next(args[arg.place] for arg in op.args if "tensor" in arg.type)
        base = base[0] if is_sequence(base) else base
        view = Tensor(base.elements[:1], (1, 1), base.dtype)
        return (view, view) if op.returns[0]["dtype"] == "tuple[tensor]" else view
    made = [result for result in op.returns if not result["inplace"]]
    results = [
        args[op.arg(r["inplace"]).place] if r["inplace"] else made_by_kernel(r["dtype"], made.index(r))
        for r in op.returns
    ] + [HANDLE] * op.comm
    return results[0] if len(results) == 1 else results


def of_op(language, op, values, device, through_primitive=False):
    """Takes a value for each arg, in spec order."""
    args = received(op, values)
    for arg, value in zip(op.args, values, strict=True):
        # A bool can pick an overload that takes an int, but is never read as one.
        bool_for_int = isinstance(value, bool) and not {"bool", "number", "float"} & set(arg.types)
        if bool_for_int or (arg.written and args[arg.place] != convert(arg, value)):
            return [f"type error: {op.name}: {arg.name}"]
    if device not in op.devices:
        return ["no kernel"]
    written_in = "python" if language == "python" and op.named_in_python else "go"
    way = " through a primitive" if through_primitive else ""
    return [
        f"kernel {op.name} in {written_in} on {device}{way}: {spell(args, device)}",
        f"returned {spell(_returned(op, args), device)}",
    ]


def _of_fallback(language, name, args, device):
    return [f"fallback {name} in {language}: {spell(args, device)}", f'returned "{name}"']


def of_python_fallback(name, args, keywords, device):
    """It gets what the caller wrote."""
    return _of_fallback("python", name, [*args, *keywords.items()], device)


def of_go_fallback(form, values, device):
    """It gets the args in spec order, with defaults but no casts."""
    args = [arg.default if value is OMITTED else value for arg, value in zip(form.op.args, values, strict=True)]
    return _of_fallback("go", form.fallback, args, device)
