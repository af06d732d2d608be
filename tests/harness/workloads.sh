#!/bin/bash
# Runs each workload of the given yardstick program once, at small size, and reports it as a line of TAP.
set -euo pipefail

XDG_CACHE_HOME=$(mktemp -d)
export XDG_CACHE_HOME
trap 'rm -rf "$XDG_CACHE_HOME"' EXIT

status=0
names=$("$1" list)
for name in $names; do
    if report=$("$1" first-result 1 "$name" 2>&1) && [[ $report != *"runs at width 1"* ]]; then
        echo "ok - $name"
    else
        echo "not ok - $name: $report"
        status=1
    fi
done
exit $status
