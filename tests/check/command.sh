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
expect "a refused call is printed with its reason" 1 \
    "$(JETCL_BUILD_OPTIONS=-cl-nonsense status_of "$correct" > status; grep -c '^.*clBuildProgram.*CL_INVALID_BUILD_OPTIONS' errors)"
expect "no file is left" "" "$(ls temporary)"

echo stale > reports
expect "an old file does not count" 0 "$(status_of -o reports true)"
expect "a child in another folder counts" 1 "$(status_of -o reports sh -c "cd temporary; $faulty; $faulty")"
expect "the file has the reports of all" 6 "$(reports_in reports)"
expect "a file that cannot be made is refused" 125 "$(status_of -o absent/reports true)"

status_of --skip=order "$correct" > output
expect "a clean run says what it checked" 1 \
    "$(grep -c '^jetcl: no faults; checked [1-9][0-9]* launch.* for bounds, .*; not checked: order, leaks$' errors)"
expect "kinds can be chosen" "1 1" "$(status_of --only=bounds "$faulty") $(reports_in errors)"
expect "a group that parts goes on if that is not checked" "0 the kernel ended with status 0" \
    "$(status_of --skip=bounds,barriers "$faulty") $(cat output)"
expect "a place can be suppressed" "1 1" \
    "$(status_of --suppress='bounds:diff*:9' --suppress=local-races:differences:7 "$faulty") $(reports_in errors)"
expect "another line is still reported" "1 3" "$(status_of --suppress='*:differences:1' "$faulty") $(reports_in errors)"
expect "what is suppressed is counted" "0 1" \
    "$(status_of --only=bounds --suppress=bounds "$faulty") $(grep -c '; suppressed 1 report$' errors)"
for option in --only=none --skip=all --suppress=typo:kernel --suppress=barriers --sarif=absent/file; do
    expect "$option is refused" 125 "$(status_of "$option" true)"
done

results() {
    python3 -c '
import json
for result in sorted(json.load(open("sarif"))["runs"][0]["results"], key=lambda each: each["ruleId"]):
    places = [each["physicalLocation"] for each in result["locations"] + result["relatedLocations"]]
    print(result["ruleId"], *sorted(each["region"]["startLine"] for each in places), end="; ")'
}
expect "SARIF has each kind and place" "1 barriers 11; bounds 9; local-races 7 10; " \
    "$(status_of --sarif=sarif "$faulty") $(results)"
expect "SARIF of a clean run has no results" "0 " "$(status_of --sarif=sarif true) $(results)"
exit $failed
