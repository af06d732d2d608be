/*
 * The verdict on a challenger. Each sample is the time that it and the champion took for neighbouring runs of
 * as many tiles. Tiles differ and threads get interrupted, so what counts is the median of their ratios, in
 * which long samples weigh more.
 */
#pragma once

#include <stdint.h>

enum {
    JET_MAX_SAMPLES = 96,
};

enum jet_verdict {
    JET_UNDECIDED,
    JET_CHALLENGER_WINS,
    JET_CHAMPION_STAYS,
};

/* It starts as {0}. */
struct jet_trial {
    unsigned seen;
    unsigned count;
    uint64_t nanoseconds;
    struct jet_sample {
        float ratio;
        float weight;
    } samples[JET_MAX_SAMPLES]; /* sorted by ratio */
};

/* None may be added after a verdict. */
enum jet_verdict jet_add_sample(struct jet_trial *trial, uint64_t champion_ns, uint64_t challenger_ns);
/* The challenger's time over the champion's. */
double jet_trial_ratio(const struct jet_trial *trial);
