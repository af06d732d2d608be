/* The back end as jetcl-compile sees it: portable IR in, object file out. */
#pragma once

#include "compiler/module.h"

/* `order` is a struct jet_emit_order. On failure the log says why. */
bool jet_backend_emit(const struct jet_module *module, const void *order, size_t order_size,
                      struct jet_bytes *object, struct jet_bytes *log);
