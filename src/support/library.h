/* Shared libraries that few programs need, so that start-up does not pay for them. */
#pragma once

struct jet_library {
    const char *file;
    void *_Atomic handle;
};

/* Loads the library if need be. A failure is not remembered, as memory or descriptors may be short for a
 * moment. NULL if there is no such library or symbol. */
void *jet_library_find(struct jet_library *library, const char *symbol);
