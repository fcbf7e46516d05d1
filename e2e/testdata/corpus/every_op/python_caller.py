"""Makes calls in Python, to recording kernels and fallbacks in Python, and prints the transcript."""

import operator
import sys
from functools import partial
from keyword import iskeyword

import ms_ops as ms
import plan
from outcomes import made_by_kernel
from spec import APIS, DEVICES, OPS
from values import HANDLE, DType, Tensor, Word, is_sequence, spell


def _real(value, device):
    match value:
        case Tensor():
            return ms.tensor(value.elements if value.shape else value.elements[0], ms.int64).to(device)
        case DType(name):
            return getattr(ms, name)
        case dict():
            return {name + "_" * iskeyword(name): _real(item, device) for name, item in value.items()}
    return type(value)(_real(item, device) for item in value) if is_sequence(value) else value


def _flat(nested):
    return [n for item in nested for n in _flat(item)] if is_sequence(nested) else [nested]


def _plain(value):
    match value:
        case ms.Tensor():
            return Word(spell(Tensor(_flat(value.tolist()), value.shape, value.dtype.name), value.device))
        case ms.DType():
            return DType(value.name)
        case ms.CommHandle():
            value.wait()
            return HANDLE
    return list(map(_plain, value)) if is_sequence(value) else value


def _record(lead, value):
    print(lead, spell(_plain(value), None))


def _kernel(op, device, attrs, *args):
    if op.view:  # it has one kernel for all devices
        device = _flat(args)[0].device
    _record(f"kernel {op.name} in python on {device}{' through a primitive' * ('probe' in attrs)}:", args)
    if op.view:
        layout = ms.Layout(shape=(1, 1))
        return (layout, layout) if op.returns[0]["dtype"] == "tuple[tensor]" else layout
    types = [result["dtype"] for result in op.returns if not result["inplace"]]
    results = [_real(made_by_kernel(name, place), device) for place, name in enumerate(types)]
    results += [lambda: None] * op.comm
    return results[0] if len(results) == 1 else tuple(results)


def _fallback(name, /, *args, **keywords):
    _record(f"fallback {name} in python:", [*args, *keywords.items()])
    return name


def _owner(op):
    """Returns what register_kernel takes for the op."""
    if op.function or op.has_class:
        return getattr(ms, op.function or op.class_name)
    return getattr(ms.inner_prim, op.class_name)


def install():
    """An op with no name in Python keeps its recording kernel in Go."""
    for device in DEVICES:
        ms.emulate_device(device)
    for op in OPS:
        for device in op.devices if op.named_in_python else []:
            ms.register_kernel(_owner(op), partial(_kernel, op, device), device=device, with_attrs=True)
    overloads = [overload for api in APIS.values() for overload in api]
    for name in {o["py_method"] for o in overloads if "py_method" in o["devices"].values()}:
        ms.register_fallback(name, partial(_fallback, name))


def _probed(primitive):
    primitive.add_prim_attr("probe", True)
    return primitive


def _invoke(interface, name, args, keywords, init):
    modules = {"function": ms, "ext": ms.ext, "api_function": ms.functional}
    modules |= {"operator": operator, "reflected_operator": operator}
    match interface:
        case "primitive":
            return _probed(getattr(ms, name)(**init))(*args, **keywords)
        case "inner_prim":
            return _probed(getattr(ms.inner_prim, name)())(*args, **keywords)
        case "call_op_by_name":
            return ms.call_op(name, args)
        case "call_op_by_primitive":
            return ms.call_op(_probed(getattr(ms, name)(**init)), args)
        case "api_method":
            return getattr(args[0], name)(*args[1:], **keywords)
    return getattr(modules[interface], name)(*args, **keywords)


def run(call):
    given = _real([call.args, call.keywords, call.init], call.device)
    try:
        with ms.default_device(call.default_device):
            _record("returned", _invoke(call.interface, call.name, *given))
    except NotImplementedError:
        print("no kernel")
    except TypeError as error:
        print("type error:", *str(error).split()[:2])  # the op and the arg
    except (ValueError, AttributeError, RuntimeError) as error:
        print(f"failed: {error!r}")
    print()


if __name__ == "__main__":
    sys.stdout.reconfigure(line_buffering=True)  # kernels in Go print too
    install()
    for planned in plan.calls("python"):
        run(planned)
