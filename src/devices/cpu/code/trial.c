#include "devices/cpu/code/trial.h"

#include "support/arith.h"

#include <math.h>

enum {
    /* They meet code that is in no cache yet. */
    IGNORED_SAMPLES = 2,
    FEW_SAMPLES = 6,
    ENOUGH_SAMPLES = 24,
    ENOUGH_NS = 6000000,
    /* After this long, few samples are enough. */
    LONG_NS = 100000000,
};

/* A ratio beyond this, or its inverse, needs few samples. */
static const double PLAIN_RATIO = 1.3;
static const double WINNING_RATIO = 0.96;

/* The ratio that this share of the weight is at or below. */
static double quantile(const struct jet_trial *trial, double share)
{
    double left = 0;
    for (unsigned i = 0; i < trial->count; i++)
        left += share * trial->samples[i].weight;
    unsigned i = 0;
    while (i + 1 < trial->count && (left -= trial->samples[i].weight) > 0)
        i++;
    return trial->samples[i].ratio;
}

double jet_trial_ratio(const struct jet_trial *trial)
{
    return quantile(trial, 0.5);
}

enum jet_verdict jet_add_sample(struct jet_trial *trial, uint64_t champion_ns, uint64_t challenger_ns)
{
    if (trial->seen++ < IGNORED_SAMPLES)
        return JET_UNDECIDED;
    /* An interruption lengthens one of the two. */
    uint64_t shorter = jet_max(jet_min(champion_ns, challenger_ns), 1);
    struct jet_sample sample = {(float)(challenger_ns + 1) / (float)(champion_ns + 1), sqrtf((float)shorter)};
    unsigned place = trial->count++;
    for (; place > 0 && trial->samples[place - 1].ratio > sample.ratio; place--)
        trial->samples[place] = trial->samples[place - 1];
    trial->samples[place] = sample;
    trial->nanoseconds += 2 * shorter;

    if (trial->count < FEW_SAMPLES)
        return JET_UNDECIDED;
    if (quantile(trial, 0.2) > PLAIN_RATIO)
        return JET_CHAMPION_STAYS;
    if (trial->count >= 2 * FEW_SAMPLES && quantile(trial, 0.9) < 1 / PLAIN_RATIO)
        return JET_CHALLENGER_WINS;
    bool is_enough = trial->count == JET_MAX_SAMPLES ||
                     (trial->count >= ENOUGH_SAMPLES && trial->nanoseconds >= ENOUGH_NS) ||
                     trial->nanoseconds >= LONG_NS;
    if (!is_enough)
        return JET_UNDECIDED;
    return jet_trial_ratio(trial) < WINNING_RATIO && quantile(trial, 0.75) < 1 ? JET_CHALLENGER_WINS
                                                                               : JET_CHAMPION_STAYS;
}
