/* What the sub-group builtins share. A set of lanes is a uint, with a bit for each. */
#pragma once

#include "builtins/families/template/types.h"

#define WIDTH __jet_sub_group_width()
#define LANE __jet_sub_group_lane()

HELPER uint active_lanes(void)
{
    return __jet_lanes_ballot(true);
}

HELPER uint first_active_lane(void)
{
    return __builtin_ctz(active_lanes());
}
