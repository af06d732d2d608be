#!/bin/bash
# CLBlast's own tests, which compare each routine with a host BLAS in every precision.
# CLBLAST_ROUTINES chooses others, as in "xasum xsymm".
# Packages: clblast-tests
set -euo pipefail

level_1=(xaxpy xdot xnrm2 xamax xswap)
level_2=(xgemv xger xsymv xtrsv)
level_3=(xgemm xsyrk xtrsm)
read -ra routines <<<"${CLBLAST_ROUTINES:-${level_1[*]} ${level_2[*]} ${level_3[*]}}"

# Reads a test's output, which has a part for each precision. Prints the counts, and fails unless they are good.
# The reference of iHAMAX is wrong: docs/reference/clients.md says why. A kernel that does not compile counts
# as skipped, and only its mark, a backslash, tells.
judge() {
    awk -v routine="$1" '
        /Starting tests for the/ { is_faulty = /iHAMAX/ }
        $2 == "test(s)" { count[is_faulty && $3 == "failed" ? "excused" : $3] += $1 }
        /^ +[-:.Xo\/\\]+$/ && /\\/ { uncompiled = 1 }
        END {
            printf "%s: %d passed, %d skipped, %d failed", routine, count["passed"], count["skipped"], count["failed"]
            print count["excused"] ? ", " count["excused"] " faults of the test" : ""
            exit !count["passed"] || count["failed"] || uncompiled
        }'
}

status=0
for routine in "${routines[@]}"; do
    ending=0
    "clblast_test_$routine" -platform 0 -device 0 -q 2>&1 | sed 's/\x1b\[[0-9;]*m//g' >"$routine.log" || ending=$?
    # Status 1 only says that a case failed. A higher one is a crash.
    if ! judge "$routine" <"$routine.log" || ((ending > 1)); then
        cat "$routine.log"
        status=1
    fi
done
exit $status
