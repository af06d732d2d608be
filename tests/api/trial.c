/* The verdict on a challenger, from made-up times. */
#include "devices/cpu/code/trial.h"
#include "harness.h"

#include <stdlib.h>

static double uniform(void)
{
    static unsigned short state[3] = {1, 2, 3};
    return erand48(state);
}

/* Tiles differ tenfold, neighbours by a tenth, and one slice in twenty is interrupted. */
static enum jet_verdict judge(double ratio, unsigned *samples)
{
    struct jet_trial trial = {0};
    enum jet_verdict verdict = JET_UNDECIDED;
    for (*samples = 0; verdict == JET_UNDECIDED; ++*samples) {
        double work = 20000 * (1 + 9 * uniform());
        double times[] = {work, work * ratio};
        for (int side = 0; side < 2; side++)
            times[side] = times[side] * (0.95 + 0.1 * uniform()) + (uniform() < 0.05 ? 3e6 : 0);
        verdict = jet_add_sample(&trial, (uint64_t)times[0], (uint64_t)times[1]);
    }
    return verdict;
}

static int count_wins(double ratio)
{
    int wins = 0;
    for (int i = 0; i < 200; i++)
        wins += judge(ratio, &(unsigned){0}) == JET_CHALLENGER_WINS;
    return wins;
}

TEST_BARE(only_a_clear_gain_wins)
{
    ck_assert_int_eq(count_wins(1.1), 0);
    ck_assert_int_le(count_wins(1), 2);
    ck_assert_int_ge(count_wins(0.85), 180);
}

TEST_BARE(a_much_slower_plan_gets_few_samples)
{
    unsigned total = 0;
    for (unsigned i = 0, samples; i < 200; i++, total += samples)
        ck_assert_int_eq(judge(3, &samples), JET_CHAMPION_STAYS);
    ck_assert_uint_lt(total / 200, 12);
}
