#!/bin/bash
# Takes the library and gpu_program.
set -euxo pipefail
library=$(realpath "$1") program=$(realpath "$2")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT

own_sum=$(KERNEL_TIMES_FILE=$scratch/all LD_PRELOAD=$library "$program" | paste -sd+)
grep -x "first 3 $((own_sum))" "$scratch/all"
grep '^second 2 ' "$scratch/all"

KERNEL_TIMES_FILE=$scratch/two KERNEL_TIMES_LAUNCHES=2 LD_PRELOAD=$library "$program"
[[ $(cut -d' ' -f1,2 "$scratch/two") == 'first 2' ]]

# A command that reports fixed sums, in two processes' worth of lines.
mkdir "$scratch"/{2,6,8}
compare=("$(dirname "$0")/kernel_times.py" --library "$library" --rounds 1 a="$scratch/2" b="$scratch/8" c="$scratch/6")
# shellcheck disable=SC2016 # The command expands them.
"${compare[@]}" -- sh -c 'printf "k 1 %s000000\nk 1 2000000\n" "${OCL_ICD_VENDORS##*/}" >"$KERNEL_TIMES_FILE"' |
    grep -E '^all kernels +4.000 +10.000 +8.000 +2.00x$'
("${compare[@]}" -- true 2>&1 || echo failed) | paste -s | grep 'no launch was seen.failed'
