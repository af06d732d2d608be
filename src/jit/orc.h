/* ORC's object linker, JITLink: an object file in, executable memory out. */
#pragma once

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

struct jet_linked_object;

struct jet_memory_range {
    void *start;
    size_t size;
};

struct jet_link_hooks {
    void *data;
    /* NULL fails the link. */
    void *(*resolve)(void *data, const char *symbol);
    void (*report_error)(void *data, const char *message);
};

/* Returns NULL after reporting an error. */
struct jet_linked_object *jet_orc_link(const void *object, size_t size, const struct jet_link_hooks *hooks);
/* The address of the first exported symbol whose name starts with `prefix`, or NULL. */
void *jet_orc_find(const struct jet_linked_object *linked, const char *prefix);
/* That symbol's whole name, or NULL. */
const char *jet_orc_find_name(const struct jet_linked_object *linked, const char *prefix);
/* Where a section of the object file was put. Zeros if it was not. */
struct jet_memory_range jet_orc_find_section(const struct jet_linked_object *linked, const char *name);
void jet_orc_unlink(struct jet_linked_object *linked);

#ifdef __cplusplus
}
#endif
