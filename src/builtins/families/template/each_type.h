/* Includes TEMPLATE for each arithmetic type. */
#include "each_integer_type.h"

#include "each_floating_type.h"
