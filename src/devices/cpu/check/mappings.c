/* A kernel may use any of the host's memory, so of a pointer that OpenCL did not give out, only the system
 * knows the bounds. */
#include "devices/cpu/check/run.h"

#include <stdio.h>
#include <stdlib.h>

bool jet_find_mapping(uintptr_t address, struct jet_span *span)
{
    FILE *maps = fopen("/proc/self/maps", "re");
    if (!maps) {
        /* Unable to tell, it is better to miss a fault than to refuse a right access. */
        *span = (struct jet_span){.kind = JET_HOST_MEMORY, .start = 1, .size = INTPTR_MAX};
        return true;
    }

    /* One array may lie in several mappings that adjoin. */
    *span = (struct jet_span){.kind = JET_HOST_MEMORY};
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, maps) > 0) {
        char *rest;
        uintptr_t start = strtoull(line, &rest, 16);
        uintptr_t end = strtoull(rest + 1, &rest, 16);
        bool is_read_only = rest[2] != 'w';
        if (rest[1] != 'r' && is_read_only)
            continue;
        if (start == span->start + span->size && is_read_only == span->is_read_only)
            span->size = end - span->start;
        else if (start > address)
            break;
        else
            *span = (struct jet_span){JET_HOST_MEMORY, start, end - start, .is_read_only = is_read_only};
    }
    free(line);
    (void)fclose(maps);
    return jet_span_holds(span, address, 1);
}
