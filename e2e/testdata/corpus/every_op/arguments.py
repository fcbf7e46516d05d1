"""Makes arguments from an op's spec."""

from spec import LAST_PAIR_HANDLERS
from values import OMITTED, Tensor, sample, split_type, vector


def value_of(arg, type_name):
    """Returns a value of the type, which the arg's cast can take."""
    value, (outer, item) = sample(type_name, arg.place), split_type(arg.type)
    if type_name == "tensor" and outer != "tensor":
        return vector(*sample("tuple[int]", arg.place)) if item else Tensor(value.elements, ())
    if type_name == "float" and item == "int":
        return float(int(value))
    if type_name == "bool" == outer:
        return arg.default is not True
    return value


def declared(op):
    """Yields lists of values of the declared types, which even a typed function takes."""
    full = [value_of(arg, arg.type) for arg in op.args]
    yield full
    for arg in op.args:
        if arg.type == "bool":  # two bools can be told apart only over several calls
            yield [*full[: arg.place], not full[arg.place], *full[arg.place + 1 :]]
    optional = [arg for arg in op.args if not arg.required]
    for omitted in filter(None, [optional, optional[:-1]]):
        yield [OMITTED if arg in omitted else full[arg.place] for arg in op.args]
    if any(arg.handler in LAST_PAIR_HANDLERS for arg in op.args):
        yield [(*v, 4) if arg.handler in LAST_PAIR_HANDLERS else v for arg, v in zip(op.args, full, strict=True)]


def converted(op):
    """Yields lists of values that together use every cast, every kind of number, and None wherever it is allowed."""
    full = next(declared(op))
    for arg in op.args:
        numbers = ["int", "float", "bool"] * ("number" in arg.types)
        for cast in [name for name in arg.types[1:] if name != "number"] + numbers:
            yield [*full[: arg.place], value_of(arg, cast), *full[arg.place + 1 :]]
    if any(arg.default is None for arg in op.args):
        yield [None if arg.default is None else full[arg.place] for arg in op.args]


def loose(op):
    """Yields values that fit only the looser check of an overload: bools for ints, and ints for floats."""
    for wide, narrow in (("int", "bool"), ("float", "int")):
        if any(arg.type == wide for arg in op.args):
            yield [value_of(arg, narrow if arg.type == wide else arg.type) for arg in op.args]


def written_out(params, values, positional):
    """Returns args and keywords: at most that many by position, and none after one that is omitted."""
    args, keywords = [], {}
    for place, param in enumerate(params):
        if (value := values[param.place]) is OMITTED:
            continue
        if place == len(args) < positional:
            args.append(value)
        else:
            keywords[param.name] = value
    return args, keywords
