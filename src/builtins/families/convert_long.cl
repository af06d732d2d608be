#define RESULT_ELEMENT long
#include "convert.h"
