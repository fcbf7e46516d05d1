"""
Writes a CANN operator for each default call, with the C types that MindSpore would pass, which records its params.

It also writes the specs that give the enums of those calls their integers.
"""

from pathlib import Path

from spec import OPS

CALLED = [op for op in OPS if op.aclnn]

# By the type that a kernel gets: the C type, and the kind of descriptor.
C_TYPES = {
    "tensor": ("const void*", "Tensor"),
    "tuple[tensor]": ("const void*", "TensorList"),
    "number": ("const void*", "Scalar"),
    "tuple[int]": ("const void*", "IntArray"),
    "int": ("std::int64_t", None),
    "str": ("std::int64_t", None),
    "bool": ("bool", None),
    "float": ("float", None),
    "type": ("int", None),
}

PRELUDE = """
#include <cstdint>
#include <string>

static std::string recorded;

extern "C" {
std::string standin_spell(const void* handle, const std::string& kind);
int standin_plan_nothing(std::uint64_t* size, void** executor);
int standin_execute(void* workspace, std::uint64_t size, void* executor, void* stream);

const char* last_call() { return recorded.c_str(); }
"""


def param_types(op):
    return [arg.type for arg in op.args] + ["tensor"] * len(op.returns)


def operator(symbol, types):
    params = "".join(f"{C_TYPES[kind][0]} p{i}, " for i, kind in enumerate(types))
    spelled = "".join(
        f' + " " + standin_spell(p{i}, "{C_TYPES[kind][1]}")' if C_TYPES[kind][1] else f' + " " + std::to_string(p{i})'
        for i, kind in enumerate(types)
    )
    return f"""
int {symbol}GetWorkspaceSize({params}std::uint64_t* size, void** executor) {{
  recorded = std::string("{symbol}"){spelled};
  return standin_plan_nothing(size, executor);
}}
int {symbol}(void* workspace, std::uint64_t size, void* executor, void* stream) {{
  recorded += " ran";
  return standin_execute(workspace, size, executor, stream);
}}
"""


def stated_call(op):
    args = [
        f"int64({arg.name}, other=1, chosen={arg.place + 50})" if arg.type == "str" else arg.name for arg in op.args
    ]
    names = [arg.name for arg in op.args]
    outputs = [result["name"] + "_out" * (result["name"] in names) for result in op.returns]
    return f"{op.class_name}: {op.aclnn}({', '.join(args + outputs)})\n"


def main():
    signatures = {}
    for op in CALLED:
        assert signatures.setdefault(op.aclnn, param_types(op)) == param_types(op), op.name
    Path("recorders/op_api/lib").mkdir(parents=True)
    Path("recorders/operators.cc").write_text(PRELUDE + "".join(map(operator, signatures, signatures.values())) + "}\n")
    Path("specs/enums.yaml").write_text("".join(stated_call(op) for op in CALLED if "str" in param_types(op)))


if __name__ == "__main__":
    main()
