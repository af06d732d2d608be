#define RESULT_ELEMENT uint
#include "convert.h"
