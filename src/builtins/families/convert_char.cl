#define RESULT_ELEMENT char
#include "convert.h"
