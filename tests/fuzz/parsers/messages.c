/* Whatever a compiler process that has gone wrong may send. */
#include "stand_ins.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    build_in((struct surroundings){.compiler_output = {(const char *)data, size}});
    return 0;
}
