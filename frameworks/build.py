"""
Compiles a package's C++ with a framework's own tools, into its _ops.so.

usage: build.py FRAMEWORK PACKAGE_DIR KERNELS_OBJECT SCRATCH_DIR
"""

import contextlib
import importlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

NAME = "opgen_custom_ops"
FLAGS = ["-O2", "-fvisibility=hidden", *shlex.split(os.environ.get("CXXFLAGS", ""))]
# With -Bsymbolic, each of several such libraries in a process keeps to its own code.
LINKER_FLAGS = ["-Wl,-Bsymbolic", "-ldl", "-lrt"]


def build_torch(source: Path, kernels: str, scratch: Path) -> Path:
    extension = importlib.import_module("torch.utils.cpp_extension")
    os.environ["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"  # for its ninja
    (scratch / f"{NAME}.so").unlink(missing_ok=True)  # ninja does not know of the kernels
    (scratch / "lock").unlink(missing_ok=True)  # opgen has one of its own, which a kill cannot leave behind
    extension.load(
        NAME,
        [str(source)],
        extra_cflags=[*FLAGS, "-DTORCH_TARGET_VERSION=0x020d000000000000"],
        extra_ldflags=[shlex.quote(kernels), *LINKER_FLAGS],
        build_directory=str(scratch),
        is_python_module=False,
    )
    return scratch / f"{NAME}.so"


def build_paddle(source: Path, kernels: str, scratch: Path) -> Path:
    extension = importlib.import_module("paddle.utils.cpp_extension")
    module = extension.CppExtension(
        [str(source)], name=NAME, extra_compile_args=FLAGS, extra_objects=[kernels], extra_link_args=LINKER_FLAGS
    )
    command = extension.BuildExtension.with_options(no_python_abi_suffix=True)
    arguments = ["--quiet", "build_ext", "--force", "--build-lib", str(scratch / "lib"), "--build-temp", str(scratch)]
    setuptools = importlib.import_module("setuptools")
    setuptools.setup(name=NAME, ext_modules=[module], cmdclass={"build_ext": command}, script_args=arguments)
    return max((scratch / "lib").glob("*.so"), key=os.path.getmtime)


def build_mindspore(source: Path, kernels: str, scratch: Path) -> Path:
    """An op that is compiled ahead of time has a C interface, and so needs nothing of MindSpore's."""
    library = scratch / f"{NAME}.so"
    compiler = shlex.split(os.environ.get("CXX") or "c++")
    subprocess.run(
        [*compiler, "-std=c++17", "-shared", "-fPIC", *FLAGS, source, kernels, *LINKER_FLAGS, "-o", library], check=True
    )
    return library


def main(framework: str, package: str, kernels: str, scratch: str) -> None:
    build = {"torch": build_torch, "paddle": build_paddle, "mindspore": build_mindspore}[framework]
    sources = Path(package) / "csrc"
    os.environ["CPATH"] = os.pathsep.join(filter(None, [str(sources), os.environ.get("CPATH")]))
    os.chdir(scratch)
    with contextlib.redirect_stdout(sys.stderr):
        library = build(sources / f"{framework}.cc", kernels, Path(scratch))
    library.replace(Path(package) / "_ops.so")


if __name__ == "__main__":
    main(*sys.argv[1:])
