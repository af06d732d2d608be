/* Tells gdb of kernels, through its interface for just-in-time compilers: all that -g gives, or else the
 * name. */
#pragma once

#include "jit/orc.h"
#include "support/bytes.h"

/* Without memory, the debugger goes without. */
void jet_show_to_debugger(const struct jet_linked_object *linked, const struct jet_bytes *object);
void jet_hide_from_debugger(const struct jet_linked_object *linked);
