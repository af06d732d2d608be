/* The back end as jetcl-compile sees it: portable IR in, object file out. */
#pragma once

#include "compiler/driver/open_programs.h"
#include "formats/order.h"

/* `order` is as jet_write_order wrote it. On failure the log says why. */
bool jet_carry_out_order(struct jet_open_program *program, struct jet_blob order, struct jet_bytes *object,
                         struct jet_bytes *log);
