#!/usr/bin/env python3
"""Prove that the builtin library defines every overload that Clang offers a program.

opencl-c.h lists the names. Programs do not see that header but Clang's built-in table, whose overloads differ
a little, so the table is asked for them: a call that fits none keeps all its candidates in the syntax tree.
Then a call to each candidate is compiled, and every symbol that those calls need must be in the library.

Usage: completeness.py FEATURES HEADER UNIT.bc...
FEATURES is the value of -cl-ext, and HEADER is what the front end declares beside the table.
"""

import json
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from typing import Any

# 1.0 and 1.1 have a subset of 1.2.
VERSIONS = ("1.2", "2.0", "3.0")
# Clang makes these itself: they are in neither the header nor the table.
CASTS = "void casts(void *p) { (void)to_global(p); (void)to_local(p); (void)to_private(p); }"
PRAGMA = "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n"


def run(command: list[str], source: str = "", check: bool = True) -> str:
    result = subprocess.run(command, input=source, capture_output=True, text=True, check=False)
    if check and result.returncode != 0:
        sys.exit(result.stderr)
    return result.stdout


def names_in_header(clang: list[str]) -> set[str]:
    header = run([*clang, "-cl-no-stdinc", "-E", "-P"], "#include <opencl-c.h>")
    prototypes = (line for line in header.splitlines() if "overloadable" in line)
    bare = (re.sub(r"__attribute__\(\(\w+\)\)", "", line) for line in prototypes)
    return {name for line in bare for name in re.findall(r"(\w+)\s*\(", line)}


def functions_in(node: Any) -> Iterator[tuple[str, str]]:
    """The name and type of each function that an expression in this syntax tree may refer to."""
    for function in [*node.get("lookups", []), node.get("referencedDecl", {})]:
        if function.get("kind") == "FunctionDecl":
            yield function["name"], function["type"]["qualType"]
    for child in node.get("inner", []):
        yield from functions_in(child)


def overloads_in_table(clang: list[str], names: set[str]) -> set[tuple[str, str]]:
    calls = "".join(f"{name}(x);\n" for name in sorted(names))
    source = f"{PRAGMA}struct misfit {{ int i; }}; void probe(struct misfit x) {{\n{calls}}}"
    dump = ["-Xclang", "-ast-dump=json", "-Xclang", "-ast-dump-filter=probe"]
    return set(functions_in(json.loads(run([*clang, "-fsyntax-only", *dump], source, check=False))))


def parameters_of(function_type: str) -> list[str]:
    """Respells the parameter types, as Clang prints them, in OpenCL C."""
    text = re.sub(r"__(\w+_t)\b", r"\1", function_type.replace("unsigned ", "u"))
    text = re.sub(r"((?: const)?(?: __\w+ \*)?) __attribute__\(\(ext_vector_type\((\d+)\)\)\)", r"\2\1", text)
    text = re.sub(r"_Atomic\((\w+)\)", r"atomic_\1", text)
    text = text[text.index("(") + 1 : text.index(")")]
    return [] if text in ("", "void") else text.split(", ")


def caller(number: int, name: str, parameters: list[str]) -> str:
    arguments = [f"a{i}" for i in range(len(parameters))]
    declared = ", ".join(f"{kind} {argument}" for kind, argument in zip(parameters, arguments, strict=True))
    return f"void call{number}({declared or 'void'}) {{ {name}({', '.join(arguments)}); }}\n"


def symbols_needed(version: str, features: str, header: str) -> set[str]:
    clang = ["clang-22", "--target=spir64", f"-cl-std=CL{version}", "-Xclang", f"-cl-ext={features}"]
    clang += ["-w", "-ferror-limit=0", "-fno-caret-diagnostics", "-xcl", "-"]
    names = names_in_header([*clang, "-include", "opencl-c-base.h", "-include", header])
    clang += ["-D__JET_DECLARE_LATE_BUILTINS", "-include", header]
    overloads = overloads_in_table(clang, names)
    unknown = names - {name for name, _ in overloads}
    if unknown:
        sys.exit(f"Clang's table has no overloads of {sorted(unknown)} in OpenCL C {version}")

    calls = [(name, parameters_of(function_type)) for name, function_type in sorted(overloads)]
    source = PRAGMA + "".join(caller(number, *call) for number, call in enumerate(calls))
    if version >= "2.0":
        source += CASTS
    module = run([*clang, "-O0", "-S", "-emit-llvm", "-o", "-"], source)
    return set(re.findall(r"^declare [^@]*@(\w+)\(", module, re.MULTILINE))


def report(claim: str, offenders: set[str]) -> bool:
    print(f"{'not ok' if offenders else 'ok'} - {claim}")
    for line in run(["llvm-cxxfilt-22"], "\n".join(sorted(offenders))).splitlines():
        print(f"# {line}")
    return not offenders


def main(features: str, header: str, units: list[str]) -> int:
    list_symbols = ["llvm-nm-22", "--extern-only", "--just-symbol-name", *units]
    definitions = Counter(run([*list_symbols, "--defined-only"]).split())
    repeated = {name for name, count in definitions.items() if count > 1}
    results = [report("no builtin is defined twice", repeated)]
    for version in VERSIONS:
        needed = symbols_needed(version, features, header)
        claim = f"all {len(needed)} builtins of OpenCL C {version} are defined"
        results.append(report(claim, needed - definitions.keys()))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], sys.argv[2], sys.argv[3:]))
