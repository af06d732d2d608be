/* Puts the compiler's object files into executable memory. */
#pragma once

#include "jit/orc.h"
#include "support/bytes.h"

/* `variables` defines the program's global variables and may be NULL. Returns NULL with a reason in the log.
 */
struct jet_linked_object *jet_load_object(const struct jet_bytes *object,
                                          const struct jet_linked_object *variables, struct jet_bytes *log);
void jet_unload_object(struct jet_linked_object *linked);
