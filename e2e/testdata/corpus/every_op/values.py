"""The values that calls pass, and their spelling in a transcript, which every caller follows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tensor:
    elements: tuple
    shape: tuple
    dtype: str = "int64"


@dataclass(frozen=True)
class DType:
    name: str


@dataclass(frozen=True)
class Word:
    text: str


OMITTED = Word("omitted")
HANDLE = Word("handle")

DTYPES = ["int16", "uint8", "float64", "complex64", "uint16", "bfloat16", "uint32", "uint64", "complex128"]


def vector(*elements):
    return Tensor(elements, (len(elements),))


def is_sequence(value):
    return isinstance(value, tuple | list)


def has_tensor(value):
    return any(map(has_tensor, value)) if is_sequence(value) else isinstance(value, Tensor)


def split_type(name):
    """Returns "tuple" and "int" for "tuple[int]", and "int" and "" for "int"."""
    outer, _, item = name.removesuffix("]").partition("[")
    return outer, item


def sample(type_name, place):
    """Returns a value of the type. Bools aside, no other place has it."""
    outer, item = split_type(type_name)
    n = 200 + 10 * place
    if item:
        items = [sample(item, 100 * (i + 1) + place) for i in range(3)]
        return items if outer == "list" else tuple(items)
    return {
        "tensor": vector(n),  # of one element, since an earlier overload may read it as a number
        "int": n,
        "float": n + 0.5,
        "number": n + 0.25 if place % 2 else n,
        "bool": True,
        "str": f"text{place}",
        "type": DType(DTYPES[place % len(DTYPES)]),
        "any": n,
    }[outer]


def spell(value, device):
    match value:
        case Tensor():
            shape, elements = (" ".join(f"{n:g}" for n in numbers) for numbers in (value.shape, value.elements))
            return f"{value.dtype}[{shape}]@{device}[{elements}]"
        case DType(text) | Word(text):
            return text
        case float():
            return f"{value:.7g}f"
        case str():
            return f'"{value}"'
        case tuple() | list():
            return "(" + ", ".join(spell(item, device) for item in value) + ")"
    return str(value)


def encode(value):
    """Returns the words from which the callers in Go and C++ make the value."""
    match value:
        case Tensor():
            return f"tensor {encode(value.shape)} {encode(value.elements)}"
        case DType(name):
            return f"dtype {name}"
        case Word(text):
            return text
        case tuple() | list():
            return " ".join([type(value).__name__, str(len(value)), *map(encode, value)])
        case None:
            return "none"
    return f"{type(value).__name__} {value}"
