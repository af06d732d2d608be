// Compares device results with host references.
#ifndef YARDSTICK_CHECK_H
#define YARDSTICK_CHECK_H

#include <math.h>
#include <stdint.h>

typedef struct {
    long compared;
    long wrong;
    int first_index;
    double first_got;
    double first_want;
} Check;

void check_record_mismatch(Check *check, int index, double got, double want);

static inline void check_exact(Check *check, int index, int64_t got, int64_t want)
{
    check->compared++;
    if (got != want)
        check_record_mismatch(check, index, (double)got, (double)want);
}

// Requires |got - want| <= tolerance; a NaN never passes.
static inline void check_close(Check *check, int index, double got, double want, double tolerance)
{
    check->compared++;
    if (!(fabs(got - want) <= tolerance))
        check_record_mismatch(check, index, got, want);
}

// For slow references: the index in [0, count) to examine as the given sample. Samples 0 and 1 are
// the two ends; the rest are scattered so that they do not line up with lanes or work-groups.
int check_sample_index(int sample, int count);

// Fails if nothing was compared or more than outlier_share of the comparisons were wrong.
void check_conclude(const Check *check, double outlier_share);

#endif
