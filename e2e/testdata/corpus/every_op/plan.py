"""The calls that each language makes, with what each must put in the transcript."""

import operator
from dataclasses import dataclass, field

import outcomes
import overloads
from arguments import converted, declared, written_out
from spec import APIS, DEVICES, OPS, forms
from values import OMITTED, has_tensor, vector


@dataclass
class Call:
    interface: str
    name: str
    device: str  # of its tensors
    default_device: str
    args: list
    keywords: dict
    expected: list
    subject: object  # the op's name, or the API's with the place of the overload that wins
    init: dict = field(default_factory=dict)  # for a Python class


def _default_device(op, values, device):
    """Only where no tensor can pick the device is it the default."""
    return "cpu" if any("tensor" in arg.type and has_tensor(values[arg.place]) for arg in op.args) else device


def shorthand(op):
    if op.function and (op.name.endswith("_ext") or op.function.endswith("_ext")):
        return op.function.removesuffix("_ext")
    return None


def _python_ways(op, values):
    """Yields an interface, a name in it, args, keywords, and the keywords for a class."""
    for positional in (len(op.args), 0):
        whole = written_out(op.args, values, positional)
        if op.function:
            yield "function", op.function, *whole, {}
        if shorthand(op):
            yield "ext", shorthand(op), *whole, {}
        if op.has_inner_class:
            yield "inner_prim", op.class_name, *whole, {}
        if op.has_class:
            _, init = written_out([arg for arg in op.args if arg.prim_init], values, 0)
            rest = written_out([arg for arg in op.args if not arg.prim_init], values, positional)
            yield "primitive", op.class_name, *rest, init

    # A list in Python cannot leave out an arg in the middle.
    listed = [op.args[place].default if v is OMITTED else v for place, v in enumerate(_without_last_omitted(values))]
    yield "call_op_by_name", op.name, listed, {}, {}
    if op.has_class:
        init = {arg.name: values[arg.place] for arg in op.args if arg.prim_init and arg.required}
        yield "call_op_by_primitive", op.class_name, listed, {}, init


def _without_last_omitted(values):
    return _without_last_omitted(values[:-1]) if values and values[-1] is OMITTED else values


def _compiled_ways(op, values, typed):
    for interface in ["function"] * typed + ["by_name", "primitive"]:
        yield interface, op.name, _without_last_omitted(values), {}, {}


def op_calls(language):
    for op in OPS:
        for typed, values in [(True, v) for v in declared(op)] + [(False, v) for v in converted(op)]:
            ways = _python_ways(op, values) if language == "python" else _compiled_ways(op, values, typed)
            for interface, name, args, keywords, init in ways:
                for device in DEVICES:
                    expected = outcomes.of_op(language, op, values, device, through_primitive="prim" in interface)
                    default = _default_device(op, values, device)
                    yield Call(interface, name, device, default, args, keywords, expected, op.name, init)


def _requests(offered, place):
    """Returns calls that an overload takes. It wins at least one, if it ever can."""
    requests = list(overloads.usual_calls(offered[place]))
    if all(overloads.resolve(offered, *request)[0] != place for request in requests):
        wins = (r for r in overloads.all_calls(offered[place]) if overloads.resolve(offered, *r)[0] == place)
        requests += filter(None, [next(wins, None)])
    return requests


def _operands(api):
    """Returns how many operands the API has as an operator, or None."""
    if not api.startswith("__") or not hasattr(operator, api):
        return None
    return 1 if api in ("__abs__", "__neg__", "__pos__", "__invert__") else 2


def _api_calls(language, interface, api, offered, args, keywords):
    place, values = overloads.resolve(offered, args, keywords)
    form = offered[place]
    for device in DEVICES:
        if device not in form.fallback_on:
            expected = outcomes.of_op(language, form.op, values, device)
        elif language == "python":
            expected = outcomes.of_python_fallback(form.fallback, args, keywords, device)
        else:
            expected = outcomes.of_go_fallback(form, values, device)
        default = _default_device(form.op, values, device)
        yield Call(interface, api, device, default, args, keywords, expected, (api, place))


def offers(language):
    """Yields an interface, an API, and its overloads there. C++ has none, and in Python an operator is no function."""
    for api in APIS if language != "cpp" else []:
        if language != "python" or not _operands(api):
            yield "api_function", api, forms(api, method=False)
        yield "api_method", api, forms(api, method=True)


def overload_calls(language):
    for interface, api, offered in offers(language):
        operands = _operands(api) if language == "python" else None
        for args, keywords in [request for place in offered for request in _requests(offered, place)]:
            yield from _api_calls(language, interface, api, offered, args, keywords)
            if not keywords and len(args) == operands:
                yield from _api_calls(language, "operator", api, offered, args, keywords)

        number_first = [7, vector(8)]
        if operands == 2 and hasattr(int, "__r" + api[2:]) and overloads.resolve(offered, number_first, {})[1]:
            yield from _api_calls(language, "reflected_operator", api, offered, number_first, {})


def calls(language):
    return [*op_calls(language), *overload_calls(language)]
