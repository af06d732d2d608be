/* The part of instantiate.h that is repeated for each type. */

#define WIDTH 1
#define WIDTH_SUFFIX
#include "instance.h"

#define WIDTH 2
#define WIDTH_SUFFIX 2
#include "instance.h"

#define WIDTH 3
#define WIDTH_SUFFIX 3
#include "instance.h"

#define WIDTH 4
#define WIDTH_SUFFIX 4
#include "instance.h"

#define WIDTH 8
#define WIDTH_SUFFIX 8
#include "instance.h"

#define WIDTH 16
#define WIDTH_SUFFIX 16
#include "instance.h"

#undef SCALAR
#undef SCALAR_INTEGER
#undef SCALAR_BITS
