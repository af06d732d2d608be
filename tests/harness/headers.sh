#!/bin/bash
# Usage: headers.sh INCLUDE_FOLDER COMPILER...
# Compiles each public header alone, as C99 and as C++11, with nothing but the Khronos headers.
set -euo pipefail

folder=$1
shift
for header in "$folder"/jetcl/*.h; do
    for dialect in c:c99 c++:c++11; do
        echo "#include <jetcl/${header##*/}>" |
            "$@" -x "${dialect%:*}" -std="${dialect#*:}" -DCL_TARGET_OPENCL_VERSION=300 -I "$folder" \
                -Wall -Wextra -pedantic -Werror -fsyntax-only -
    done
done
