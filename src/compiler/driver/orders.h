/* The back end as jetcl-compile sees it: portable IR in, object file out. */
#pragma once

#include "formats/module.h"
#include "formats/order.h"

/* `order` is as jet_write_order wrote it. On failure the log says why. */
bool jet_carry_out_order(const struct jet_module *module, struct jet_blob order, struct jet_bytes *object,
                         struct jet_bytes *log);
