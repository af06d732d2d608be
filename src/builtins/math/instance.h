/* The part of instantiate.h that is repeated for each type and width. */
#include "toolkit.h"

#include TEMPLATE

#undef WIDTH
#undef WIDTH_SUFFIX
