#!/bin/bash
# Runs the "RUN:" comments of the given .ll and .cl files, or of all in a folder, and reports each file as a line of TAP.
# In those lines, %s stands for the file. jetcl-opt and FileCheck are looked up on PATH.
set -u

run_file() {
    local commands
    commands=$(sed -n -E 's#^(;|//) *RUN: *##p' "$1")
    if [[ -z $commands ]]; then
        echo "$1 has no RUN line" >&2
        return 1
    fi
    bash -e -o pipefail -c "${commands//%s/\"\$1\"}" "$1" "$1" >&2
}

if [[ -d ${1:?usage: filecheck.sh FOLDER | FILE...} ]]; then
    set -- "$1"/*.ll "$1"/*.cl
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
