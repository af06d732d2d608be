#define RESULT_ELEMENT float
#include "convert.h"
