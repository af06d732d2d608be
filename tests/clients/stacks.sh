#!/bin/bash
# Builds and runs examples/stacks with the toolchains that are installed:
#   DPCPP=prefix of DPC++    HIPCC=chipStar's hipcc    KOKKOS=prefix of a Kokkos built with DPC++
# On JetCL, checked mode must also find the line at which each reads past its end when given an argument.
set -euo pipefail

examples=$(realpath "$(dirname "$0")/../../examples/stacks")
[[ ${DPCPP-} || ${HIPCC-} ]] || { echo "Set DPCPP or HIPCC" >&2 && exit 77; }
export SYCL_DEVICE_ALLOWLIST=BackendName:opencl CHIP_BE=opencl CHIP_DEVICE_TYPE=cpu CHIP_MODULE_CACHE_DIR=

expect_fault() {
    [[ ${JETCL_TRACE-} ]] || return 0
    local line
    line=$(grep -n 'from\[i + 2\]' "$examples/$1.cpp" | cut -d: -f1)
    JETCL_CHECK=1 "./$1" past 2>"$1.log" || true
    grep "$1.cpp:$line:.* read out of bounds" "$1.log"
}

if [[ ${DPCPP-} ]]; then
    sycl=("$DPCPP/bin/icpx" -fsycl -O2 "-Wl,-rpath,$DPCPP/lib")
    "${sycl[@]}" -g "$examples/sycl.cpp" -o sycl
    ./sycl
    expect_fault sycl
fi
if [[ ${DPCPP-} && ${KOKKOS-} ]]; then
    "${sycl[@]}" -fno-sycl-id-queries-fit-in-int "-I$KOKKOS/include" "$examples/kokkos.cpp" -o kokkos \
        "-L$KOKKOS/lib" -lkokkoscore
    ./kokkos
fi
if [[ ${HIPCC-} ]]; then
    "$HIPCC" -O2 -Xclang -debug-info-kind=line-tables-only -Xclang -dwarf-version=4 "$examples/hip.cpp" -o hip
    ./hip
    expect_fault hip
fi
