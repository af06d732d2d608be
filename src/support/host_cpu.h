/* What the CPU is, and which of its features the system lets programs use. */
#pragma once

#include "support/bytes.h"

/* Appends all that machine code for this CPU depends on. */
void jet_append_cpu_identity(struct jet_bytes *identity);

/* The bytes in a vector register. */
unsigned jet_cpu_register_size(void);
