/*
 * How a variant gets its own, optimised code. Until then it borrows the kernel's quick code, which knows next
 * to no facts, and the time that it spends there says how soon its own is needed.
 */
#pragma once

#include "devices/cpu/code/variants.h"

/* When the application has made a kernel object. */
void jet_compile_ahead(struct jet_cpu_kernel *kernel);

/* For a new variant: takes what the cache has. */
void jet_look_for_own_code(struct jet_variant *variant);
/* Waits for it, or else for code of width 1. False on failure, with the reason in the log. */
bool jet_make_own_code(struct jet_variant *variant, struct jet_bytes *log);

bool jet_needs_optimized_code(const struct jet_kernel_event *launch);
/* Sees to it that a variant that still borrows has code that will do for the launch. Fails likewise. */
bool jet_provide_code(const struct jet_kernel_event *launch, struct jet_variant *variant,
                      struct jet_bytes *log);

/* A thread has spent this long on borrowed code. */
void jet_note_borrowed_time(struct jet_variant *variant, uint64_t nanoseconds);

/*
 * Around each stretch of quick code. While a compiler makes code that is needed, it gets a CPU to itself: the
 * thread may wait for its turn, or until the variant has better code.
 */
void jet_begin_quick_turn(struct jet_variant *variant);
void jet_end_quick_turn(void);
