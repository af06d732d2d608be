/*
 * The search for a hot variant's best plan. The champion's code lists plans near its own. Each in turn is
 * compiled at leisure and tried on real tiles, and one that wins goes on with its own list. The cache
 * remembers the trials, so the next process goes on from there.
 */
#pragma once

#include "devices/cpu/code/variants.h"

/* Replaces the variant's first own code with an earlier winner, if there is one, and returns its next stage.
 */
enum jet_stage jet_begin_tuning(struct jet_variant *variant, struct jet_code **code);
void jet_free_tuning(struct jet_tuning *tuning);

/* A thread has spent this long on a variant that is warming. */
void jet_note_warming_time(struct jet_variant *variant, uint64_t nanoseconds);

/* NULL unless one is being tried. */
struct jet_code *jet_challenger(const struct jet_variant *variant);
void jet_note_sample(const struct jet_kernel_event *launch, struct jet_variant *variant,
                     const struct jet_code *challenger, uint64_t champion_ns, uint64_t challenger_ns);
