#!/bin/sh
# clinfo, for the JetCL that it came with.
root=$(dirname "$(readlink -f "$0")")/..
exec "$root/bin/jetcl" run -- "$root/lib/jetcl/clinfo" "$@"
