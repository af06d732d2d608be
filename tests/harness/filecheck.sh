#!/bin/bash
# Runs the "RUN:" comments of the given .ll and .cl files, or of all in a folder, and reports each file as a line of TAP.
# In those lines, %s stands for the file, and %sse4, %avx2, %avx512 and %neon for the options that select that target.
# jetcl-opt and FileCheck are looked up on PATH.
set -u

declare -A targets=(
    [sse4]='--triple=x86_64-linux-gnu --cpu=x86-64-v2'
    [avx2]='--triple=x86_64-linux-gnu --cpu=x86-64-v3'
    [avx512]='--triple=x86_64-linux-gnu --cpu=x86-64-v4'
    [neon]='--triple=aarch64-linux-gnu --cpu=neoverse-n1'
)

run_file() {
    local commands target
    commands=$(sed -n -E 's#^(;|//) *RUN: *##p' "$1")
    if [[ -z $commands ]]; then
        echo "$1 has no RUN line" >&2
        return 1
    fi
    for target in "${!targets[@]}"; do
        commands=${commands//%$target/${targets[$target]}}
    done
    bash -e -o pipefail -c "${commands//%s/\"\$1\"}" "$1" "$1" >&2
}

if [[ -d ${1:?usage: filecheck.sh FOLDER | FILE...} ]]; then
    set -- "$1"/*.ll "$1"/*.cl "$1"/*/*.ll "$1"/*/*.cl
fi

status=0
for file; do
    if run_file "$file"; then
        echo "ok - $file"
    else
        echo "not ok - $file"
        status=1
    fi
done
exit $status
