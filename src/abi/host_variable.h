/* How the object of a program's variables lists those that the host can name. */
#pragma once

#include <stdint.h>

/* An array of struct jet_host_variable. The last has no name. */
#define JET_HOST_VARIABLES_SYMBOL "jet.host_variables"

/* As SPIR-V's HostAccessINTEL has them. */
enum jet_host_access {
    JET_HOST_READS,
    JET_HOST_WRITES,
    JET_HOST_READS_AND_WRITES,
    JET_HOST_HAS_NO_ACCESS,
};

struct jet_host_variable {
    const char *name;
    char *address;
    uint64_t size;
    uint64_t access; /* an enum jet_host_access */
};
