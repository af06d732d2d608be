#include "compiler/target/costs.h"

#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

/* How each family differs from the usual costs. The first whose prefix the CPU's name has is taken. */
static const struct {
    const char *prefix;
    const char *changes;
} families[] = {
    {"znver5", "gather_instruction=1.1"},
    {"znver", "gather_instruction=1.3"},
    {"", ""},
};

static double *find_cost(struct jet_costs *costs, const char *name, size_t length)
{
#define FIND(cost, usual)                                                                                    \
    if (length == strlen(#cost) && strncmp(name, #cost, length) == 0)                                        \
        return &costs->cost;
    JET_COSTS(FIND)
    return NULL;
}

bool jet_change_costs(struct jet_costs *costs, const char *changes)
{
    while (*changes) {
        size_t length = strcspn(changes, "=");
        double *cost = changes[length] ? find_cost(costs, changes, length) : NULL;
        if (!cost)
            return false;
        char *end;
        *cost = strtod(changes + length + 1, &end);
        if (!(*cost > 0) || (*end && *end != ','))
            return false;
        changes = *end ? end + 1 : end;
    }
    return true;
}

struct jet_costs jet_costs_of(const char *cpu)
{
#define USUAL(name, usual) .name = (usual),
    struct jet_costs costs = {JET_COSTS(USUAL)};
    size_t i = 0;
    while (i + 1 < JET_COUNT(families) && strncmp(cpu, families[i].prefix, strlen(families[i].prefix)) != 0)
        i++;
    jet_change_costs(&costs, families[i].changes);
    return costs;
}
