#include "registry.h"

#include "report.h"

#include <string.h>

#define DECLARE(name) extern const Workload workload_##name;
#define ADDRESS(name) &workload_##name,

FOR_EACH_WORKLOAD(DECLARE)

const Workload *const registry[] = {FOR_EACH_WORKLOAD(ADDRESS) NULL};

const Workload *registry_find(const char *name)
{
    for (const Workload *const *entry = registry; *entry; entry++)
        if (strcmp((*entry)->name, name) == 0)
            return *entry;
    fail("no workload is called %s", name);
}
