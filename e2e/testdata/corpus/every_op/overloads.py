"""MindSpore's rules for picking an overload, and a search for the calls that reach one."""

from itertools import product

from arguments import converted, declared, loose, value_of, written_out
from values import OMITTED, DType, Tensor, is_sequence, split_type

PYTHON_TYPES = {
    "tensor": Tensor,
    "bool": bool,
    "int": int,
    "float": int | float,
    "number": int | float,
    "str": str,
    "type": DType,
    "any": object,
    "tuple": tuple,
    "list": list,
}

# Matching cannot tell two values of one of these types apart.
ITEM_TYPES = ["tensor", "int", "float", "bool", "str", "type"]
ALL_TYPES = ITEM_TYPES + [f"{outer}[{item}]" for outer in ("tuple", "list") for item in ITEM_TYPES]


def _is_of(type_name, value):
    outer, item = split_type(type_name)
    return isinstance(value, PYTHON_TYPES[outer]) and (not item or not value or _is_of(item, value[0]))


def _fits(arg, value):
    if value is OMITTED:
        return not arg.required
    if value is None:
        return arg.default is None
    # Only a declared float takes an int. That of a cast does not.
    casts = [name for name in arg.types[1:] if name != "float" or isinstance(value, float)]
    return any(_is_of(name, value) for name in [arg.type, *casts])


def bind(form, args, keywords):
    """Returns a value for each arg in spec order, or None if the form does not take the call."""
    first = int(form.method)
    if form.gathers and len(args) > first and _is_of(split_type(form.params[first].type)[1], args[first]):
        args = [*args[:first], tuple(args[first:])]
    given = {param.name: value for param, value in zip(form.params, args, strict=False)}
    if len(args) > form.positional or any(name in given or not form.op.arg(name) for name in keywords):
        return None
    values = [(given | keywords).get(arg.name, OMITTED) for arg in form.op.args]
    return values if all(map(_fits, form.op.args, values)) else None


def resolve(forms, args, keywords):
    """Returns the place of the first form that takes the call and its values, or else two Nones."""
    bound = ((place, bind(form, args, keywords)) for place, form in forms.items())
    return next(((place, values) for place, values in bound if values is not None), (None, None))


def _ways_to_write(form, values, counts):
    first = int(form.method)
    if form.method and not isinstance(values[form.params[0].place], Tensor):
        return
    for positional in counts:
        yield written_out(form.params, values, positional)
    if form.gathers and is_sequence(items := values[form.params[first].place]) and items:
        args, keywords = written_out(form.params, values, first + 1)
        yield [*args[:first], *items], keywords


def usual_calls(form):
    """Yields the op's own arguments by position, by keyword, and spread out."""
    for values in [*declared(form.op), *converted(form.op), *loose(form.op)]:
        yield from _ways_to_write(form, values, sorted({form.positional, int(form.method)}))


def all_calls(form):
    """Yields one of every kind of call that the form takes. If it wins none of these, it can never win."""
    choices = [
        [value for value in [*(value_of(arg, name) for name in ALL_TYPES), (), [], None, OMITTED] if _fits(arg, value)]
        for arg in form.op.args
    ]
    for values in product(*choices):
        yield from _ways_to_write(form, values, range(int(form.method), form.positional + 1))
