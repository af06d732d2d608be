/* Cache entries: the record of included files, the log and the program binary. */
#include "stand_ins.h"
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    build_in((struct surroundings){.cache_entry = {(const char *)data, size}});
    return 0;
}
