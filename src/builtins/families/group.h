/* The work-item's place in its work-group, which may be a short one at the edge of the range. */
#pragma once

#include "template/types.h"

HELPER size_t place_of(size_t x, size_t y, size_t z)
{
    return (z * __jet_local_size(1) + y) * __jet_local_size(0) + x;
}

HELPER size_t own_place(void)
{
    return place_of(__jet_local_id(0), __jet_local_id(1), __jet_local_id(2));
}

HELPER size_t group_size(void)
{
    return __jet_local_size(0) * __jet_local_size(1) * __jet_local_size(2);
}
