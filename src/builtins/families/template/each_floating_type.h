/* Includes TEMPLATE for each floating-point type. */
#define ELEMENT float
#include "each_length.h"
#define ELEMENT double
#include "each_length.h"
