#define RESULT_ELEMENT short
#include "convert.h"
