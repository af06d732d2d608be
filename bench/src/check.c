#include "check.h"

#include "report.h"

void check_record_mismatch(Check *check, int index, double got, double want)
{
    if (check->wrong++ > 0)
        return;
    check->first_index = index;
    check->first_got = got;
    check->first_want = want;
}

int check_sample_index(int sample, int count)
{
    if (sample == 1)
        return count - 1;
    uint32_t golden_fraction = (uint32_t)sample * 0x9E3779B9u;
    return (int)(((uint64_t)golden_fraction * (uint64_t)count) >> 32);
}

void check_conclude(const Check *check, double outlier_share)
{
    if (check->compared == 0)
        fail("nothing was validated");
    if ((double)check->wrong > outlier_share * (double)check->compared)
        fail("%ld of %ld values wrong, first at %d: got %.12g, want %.12g", check->wrong, check->compared,
             check->first_index, check->first_got, check->first_want);
}
