/* Includes TEMPLATE for each type that has atomic and work-group functions. */
#define ELEMENT int
#include "each_length.h"
#define ELEMENT uint
#include "each_length.h"
#define ELEMENT long
#include "each_length.h"
#define ELEMENT ulong
#include "each_length.h"

#include "each_floating_type.h"

#define ELEMENT half
#include "each_length.h"
