#define RESULT_ELEMENT half
#include "convert.h"
