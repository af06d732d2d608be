#!/bin/bash
# Compiles the kernels of every workload to SPIR-V, as FOLDER/NAME.spv, with Clang 15 and Khronos's compiler.
#   bench/spirv.sh FOLDER [CLANG_FLAG...]    the default is -O2
set -euo pipefail
folder=${1:?usage: bench/spirv.sh FOLDER [CLANG_FLAG...]}
shift
mkdir -p "$folder"

for source in "$(dirname "$0")"/{.,extra}/kernels/*.cl; do
    # LLVM's vectorizers would write for a CPU's registers, and SPIR-V has no such types.
    clang-15 --target=spir64 -cl-std=CL1.2 -Xclang -no-opaque-pointers -O2 -fno-vectorize -fno-slp-vectorize \
        "$@" -S -emit-llvm "$source" -o - |
        # llvm-spirv-15 does not know that a freeze is a copy.
        sed -E 's/= freeze (.*) (%[0-9]+)$/= bitcast \1 \2 to \1/' |
        clang-15 --target=spir64 -Xclang -no-opaque-pointers -c -emit-llvm -x ir - -o - |
        llvm-spirv-15 --spirv-max-version=1.3 --spirv-ext=+SPV_KHR_no_integer_wrap_decoration \
            -o "$folder/$(basename "$source" .cl).spv"
done
