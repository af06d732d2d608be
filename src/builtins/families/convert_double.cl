#define RESULT_ELEMENT double
#include "convert.h"
