/* Includes TEMPLATE for each arithmetic type. */
#include "each_integer_type.h"

#include "each_floating_type.h"

#define ELEMENT half
#include "each_length.h"
