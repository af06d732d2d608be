#include "devices/cpu/pool/job.h"

#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A chunk is this fraction of what is left of a share: few claims, and an even finish. */
    CHUNKS_PER_REMAINDER = 6,
    /* But chunks start small and grow, so that a long launch can soon change to better code. */
    FIRST_CHUNK = 16,
    CHUNK_GROWTH = 4,
    GENERATION_SHIFT = 32,
    BOTH_CHILDREN = 3,
};

struct jet_job *jet_job_renew(struct jet_job *job, unsigned seats)
{
    if (job && job->generation < INT32_MAX)
        return job;
    size_t size = sizeof *job + (2 * seats - 1) * sizeof(struct jet_tally);
    struct jet_job *fresh = aligned_alloc(alignof(struct jet_job), size);
    if (!fresh)
        return NULL;
    memset(fresh, 0, size);
    fresh->worn_out = job;
    return fresh;
}

void jet_job_destroy(struct jet_job *job)
{
    if (job)
        jet_job_destroy(job->worn_out);
    free(job);
}

static void advance_generation(struct jet_job *job)
{
    atomic_store_explicit(&job->generation, job->generation + 1, memory_order_release);
}

void jet_job_describe(struct jet_job *job, cl_event event)
{
    advance_generation(job);
    atomic_store_explicit(&job->status, CL_COMPLETE, memory_order_relaxed);
    atomic_store_explicit(&job->event, event, memory_order_release);
    atomic_store_explicit(&job->units, event->units, memory_order_release);
    jet_share_label(&job->label, event);
}

void jet_job_release(struct jet_job *job)
{
    job->generation++;
}

/* What a tally's `claimed` says for this stint: nothing if it is older, and everything if it is newer. */
static uint32_t read_claimed(const struct jet_stint *stint, uint64_t word)
{
    uint32_t generation = word >> GENERATION_SHIFT;
    if (generation == stint->generation)
        return (uint32_t)word;
    return generation < stint->generation ? 0 : UINT32_MAX;
}

static bool replace_claimed(const struct jet_stint *stint, unsigned branch, uint64_t *word, uint32_t claimed)
{
    return atomic_compare_exchange_strong(&stint->job->tallies[branch].claimed, word,
                                          (uint64_t)stint->generation << GENERATION_SHIFT | claimed);
}

/* Moves up to the next branch where two children with shares meet, and says which side it came from. */
static bool climb(const struct jet_stint *stint, unsigned *branch, bool *from_second)
{
    while (*branch != 0) {
        unsigned parent = stint->tree->branches[*branch].parent;
        *from_second = *branch != jet_child(stint->tree, parent, false);
        *branch = parent;
        if (jet_has_share(stint->tree, jet_child(stint->tree, parent, !*from_second), stint->pieces))
            return true;
    }
    return false;
}

/* Tells thieves that a share has nothing left. True if no other has. */
static bool mark_drained(const struct jet_stint *stint, unsigned branch)
{
    for (bool second; climb(stint, &branch, &second);) {
        uint64_t word = stint->job->tallies[branch].claimed;
        uint32_t drained;
        do
            drained = read_claimed(stint, word) | 1U << second;
        while (!replace_claimed(stint, branch, &word, drained));
        if (drained != BOTH_CHILDREN)
            return false;
    }
    return true;
}

/* True if that was the last of the job. */
static bool report(struct jet_stint *stint)
{
    struct jet_tally *tallies = stint->job->tallies;
    unsigned branch = stint->leaf;
    uint32_t done = stint->unreported;
    stint->unreported = 0;
    if (done < stint->share_size) {
        if (atomic_fetch_add(&tallies[branch].done, done) + done < stint->share_size)
            return false;
        atomic_store_explicit(&tallies[branch].done, 0, memory_order_relaxed);
    }
    for (bool second; climb(stint, &branch, &second);)
        if (atomic_fetch_xor(&tallies[branch].done, 1) == 0)
            return false;
    return true;
}

static bool claim_from_share(struct jet_stint *stint, unsigned leaf, uint32_t start, uint32_t size)
{
    uint64_t word = stint->job->tallies[leaf].claimed;
    uint32_t claimed, count;
    do {
        claimed = read_claimed(stint, word);
        if (claimed >= size)
            return false;
        count = jet_min(jet_divide_up(size - claimed, CHUNKS_PER_REMAINDER),
                        FIRST_CHUNK + (size_t)claimed * (CHUNK_GROWTH - 1));
    } while (!replace_claimed(stint, leaf, &word, claimed + count));

    /* This cannot end the job, which the new claim keeps going. */
    if (stint->unreported > 0 && leaf != stint->leaf)
        report(stint);
    stint->leaf = leaf;
    stint->share_start = start;
    stint->share_size = size;
    stint->unreported += count;
    stint->first = (size_t)(start + claimed) << stint->piece_shift;
    stint->count = jet_min((size_t)count << stint->piece_shift, stint->units - stint->first);
    stint->is_last = claimed + count == size && mark_drained(stint, leaf);
    return true;
}

/* Nearest first. */
static bool claim_within(struct jet_stint *stint, unsigned branch)
{
    const struct jet_seat_tree *tree = stint->tree;
    struct jet_branch seats = tree->branches[branch];
    if (!jet_has_share(tree, branch, stint->pieces))
        return false;
    if (jet_is_leaf(tree, branch)) {
        uint32_t start = jet_share_start(tree, seats.first, stint->pieces);
        return claim_from_share(stint, branch, start,
                                jet_share_start(tree, seats.end, stint->pieces) - start);
    }

    /* Thieves from outside each head for a seat of their own, so that they do not all meet. */
    bool is_inside = stint->seat >= seats.first && stint->seat < seats.end;
    unsigned goal = is_inside ? stint->seat : seats.first + stint->seat % (unsigned)(seats.end - seats.first);
    for (int turn = 0; turn < 2; turn++) {
        bool second = (goal >= seats.middle) != turn;
        uint32_t drained = read_claimed(stint, stint->job->tallies[branch].claimed);
        if (!(drained & 1U << second) && claim_within(stint, jet_child(tree, branch, second)))
            return true;
    }
    return false;
}

bool jet_stint_begin(struct jet_stint *stint, struct jet_job *job, const struct jet_wish *wish)
{
    stint->job = job;
    stint->generation = job->generation;
    stint->event = job->event;
    stint->units = job->units;
    if (stint->generation % 2 != 0 || stint->units == 0 || !jet_wishes_for(wish, &job->label) ||
        job->generation != stint->generation)
        return false;
    stint->piece_shift = 0;
    while ((stint->units - 1) >> stint->piece_shift >= INT32_MAX)
        stint->piece_shift++;
    stint->pieces = ((stint->units - 1) >> stint->piece_shift) + 1;
    stint->unreported = 0;
    return claim_within(stint, stint->tree->leaves[stint->seat].branch) || claim_within(stint, 0);
}

bool jet_stint_claim(struct jet_stint *stint)
{
    return !stint->is_last && (claim_from_share(stint, stint->leaf, stint->share_start, stint->share_size) ||
                               claim_within(stint, 0));
}

bool jet_stint_end(struct jet_stint *stint)
{
    return report(stint);
}
