/* Tells gdb of kernels that were built with -g, through its interface for just-in-time compilers. */
#pragma once

#include "jit/orc.h"
#include "support/bytes.h"

/* Both do nothing for other objects. Without memory, the debugger goes without. */
void jet_show_to_debugger(const struct jet_linked_object *linked, const struct jet_bytes *object);
void jet_hide_from_debugger(const struct jet_linked_object *linked);
