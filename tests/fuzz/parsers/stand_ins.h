/* Stands in for the compiler process and the file system, so that the client reads nothing but the input. */
#pragma once

#include "formats/digest.h"

struct surroundings {
    struct jet_blob compiler_output; /* all that the compiler sends once it has accepted the request */
    struct jet_blob cache_entry;     /* what follows the key; there is no cache if `data` is NULL */
};

/* Builds a program, which must succeed or fail with an error that clBuildProgram may give. */
void build_in(struct surroundings given);
