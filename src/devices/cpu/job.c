#include "devices/cpu/job.h"

#include "support/arith.h"

#include <stdlib.h>

enum {
    /* A chunk is this fraction of what is left of a share: few claims at first, an even finish at the end. */
    CHUNKS_PER_REMAINDER = 6,
};

struct jet_job *jet_job_allocate(unsigned seats)
{
    return aligned_alloc(alignof(struct jet_job), sizeof(struct jet_job) + seats * sizeof(struct jet_share));
}

void jet_job_init(struct jet_job *job, cl_event event, unsigned seats)
{
    *job = (struct jet_job){.event = event, .share_count = (unsigned)jet_min(seats, event->units)};
    size_t each = event->units / job->share_count;
    size_t extra = event->units % job->share_count;
    size_t start = 0;
    for (unsigned i = 0; i < job->share_count; i++) {
        atomic_init(&job->shares[i].next, start);
        start += each + (i < extra);
        job->shares[i].end = start;
    }
}

void jet_job_work(struct jet_job *job, unsigned seat, jet_run_fn run, struct jet_scratch *scratch)
{
    for (unsigned i = 0; i < job->share_count; i++) {
        struct jet_share *share = &job->shares[(seat + i) % job->share_count];
        size_t first = atomic_load_explicit(&share->next, memory_order_relaxed);
        while (first < share->end) {
            size_t count = jet_divide_up(share->end - first, CHUNKS_PER_REMAINDER);
            if (!atomic_compare_exchange_weak(&share->next, &first, first + count))
                continue;
            cl_int status = run(job->event, first, count, scratch);
            if (status != CL_COMPLETE)
                jet_add_failure(&job->status, status);
            first += count;
        }
    }
}
