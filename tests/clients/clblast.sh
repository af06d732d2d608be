#!/bin/bash
# CLBlast's own tests, which compare each routine with a host BLAS in every precision.
# Packages: clblast-tests
set -euo pipefail

level_1=(xaxpy xdot xnrm2 xamax xswap)
level_2=(xgemv xger xsymv xtrsv)
level_3=(xgemm xsyrk xtrsm)
read -ra routines <<<"${CLBLAST_ROUTINES:-${level_1[*]} ${level_2[*]} ${level_3[*]}}"

# Sums the lines "N test(s) VERDICT", of which there is one for each precision.
count() {
    awk -v verdict="$1" '$2 == "test(s)" && $3 == verdict { sum += $1 } END { print sum + 0 }' "$2"
}

status=0
for routine in "${routines[@]}"; do
    log=$routine.log
    ended_well=true
    "clblast_test_$routine" -platform 0 -device 0 -q 2>&1 | sed 's/\x1b\[[0-9;]*m//g' >"$log" || ended_well=false
    passed=$(count passed "$log") failed=$(count failed "$log")
    echo "$routine: $passed passed, $(count skipped "$log") skipped, $failed failed"

    # A kernel that does not compile counts as skipped. Its mark is a backslash.
    if ! $ended_well || ((passed == 0 || failed > 0)) || grep -qE '^ +[:.Xo/\\-]*\\[:.Xo/\\-]*$' "$log"; then
        cat "$log"
        status=1
    fi
done
exit $status
