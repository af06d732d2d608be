#!/bin/bash
# jetcl check: its status and its file. The arguments are the command, a faulty program and a correct one.
set -uo pipefail

jetcl=$(realpath "$1") faulty=$(realpath "$2") correct=$(realpath "$3")
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" && mkdir temporary || exit
export TMPDIR=$folder/temporary

failed=0
expect() {
    if [[ $2 == "$3" ]]; then
        echo "ok - $1"
    else
        echo "not ok - $1: '$3', not '$2'"
        failed=1
    fi
}
status_of() {
    "$jetcl" check "$@" > output 2> errors
    echo $?
}
reports_in() {
    grep -c '^<source>:[0-9]*:[0-9]*: error: ' "$1"
}

expect "a correct program passes" 0 "$(status_of -- "$correct")"
expect "a faulty program fails" 1 "$(status_of -- "$faulty")"
expect "it runs to its end" "the kernel ended with status -5" "$(cat output)"
expect "each fault is reported" 3 "$(reports_in errors)"
expect "its own failure is kept" 7 "$(status_of sh -c "$faulty; exit 7")"
expect "a hidden report counts" 1 "$(status_of sh -c "$faulty 2> hidden")"
expect "no file is left" "" "$(ls temporary)"

echo stale > reports
expect "an old file does not count" 0 "$(status_of -o reports true)"
expect "a child in another folder counts" 1 "$(status_of -o reports sh -c "cd temporary; $faulty; $faulty")"
expect "the file has the reports of all" 6 "$(reports_in reports)"
expect "a file that cannot be made is refused" 125 "$(status_of -o absent/reports true)"
exit $failed
