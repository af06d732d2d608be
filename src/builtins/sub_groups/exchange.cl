/* Broadcasts, shuffles and rotations. */
#include "lanes.h"

#define TEMPLATE "builtins/sub_groups/exchange.inc"
#include "builtins/families/template/each_type.h"
