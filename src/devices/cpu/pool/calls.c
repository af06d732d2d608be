/*
 * Getting threads to work. A call to a job goes to the first seat of a branch that has a share, and asks it
 * to call the rest of that branch. So a thread makes a few calls for each level of the tree, unless it has to
 * do the calling for seats that are busy.
 */
#include "devices/cpu/pool/state.h"

#include "support/arith.h"
#include "support/futex.h"

enum {
    DEMAND_LIMIT = 2 * JET_MAX_SEATS,
    /* A sleeper takes far longer to get up than a call takes, so it is given no more than this fraction. */
    SLEEPERS_PER_BRANCH = 8,
};

struct caller {
    struct jet_pool *pool;
    unsigned demand; /* how many seats have a share */
    bool wants_substitutes;
    unsigned most_for_sleeper; /* shares in a branch */
};

static int call_to(unsigned branch, unsigned demand)
{
    return (int)(JET_SEAT_CALLED + branch * DEMAND_LIMIT + demand);
}

/* False if the seat is busy, has a call to a job, or can get no thread. */
static bool deliver(struct jet_seat *seat, int call)
{
    int mail = seat->mail;
    do {
        if (mail == JET_SEAT_BUSY || mail > JET_SEAT_CALLED)
            return false;
    } while (mail != call && !atomic_compare_exchange_strong(&seat->mail, &mail, call));

    if (mail == JET_SEAT_ASLEEP)
        jet_futex_wake(&seat->mail, 1);
    if (mail != JET_SEAT_EMPTY || jet_start_worker(seat))
        return true;
    seat->mail = JET_SEAT_EMPTY;
    return false;
}

void jet_call_deputy(struct jet_pool *pool)
{
    struct jet_pool_state *state = &pool->state;
    if (!state->host_seat_taken && !state->deputy_called && !atomic_exchange(&state->deputy_called, 1))
        jet_futex_wake(&state->deputy_called, 1);
}

void jet_call_to_inbox(struct jet_pool *pool)
{
    size_t wanted = jet_inbox_size(&pool->state.inbox);
    if (wanted == 0)
        return;
    /* A worker that is called to a job counts too: before it gets busy there, it comes here. */
    for (unsigned i = JET_HOST_SEAT + 1; i < pool->seat_count && wanted > 0; i++)
        wanted -= deliver(&pool->seats[i], JET_SEAT_CALLED) || pool->seats[i].mail >= JET_SEAT_CALLED;
    jet_call_deputy(pool);
    if (wanted > 0)
        jet_watch_for_starving(pool);
}

/* The next seat that is free and has no share of its own. */
static void call_substitute(struct caller *caller, unsigned missing)
{
    struct jet_pool *pool = caller->pool;
    for (unsigned step = 1; caller->wants_substitutes && step < pool->seat_count; step++) {
        unsigned seat = (missing + step) % pool->seat_count;
        unsigned leaf = pool->state.tree.leaves[seat].branch;
        if (!jet_has_share(&pool->state.tree, leaf, caller->demand) &&
            deliver(&pool->seats[seat], call_to(leaf, caller->demand)))
            return;
    }
    caller->wants_substitutes = false;
}

/* A worker that is still waking for a job that has ended will serve the next one. */
static bool is_on_its_way(const struct caller *caller, const struct jet_seat *seat, int call)
{
    return seat->mail == call && (caller->demand == caller->pool->seat_count ||
                                  jet_board_open_count(&caller->pool->state.board) <= 1);
}

static unsigned count_shares(const struct caller *caller, unsigned branch)
{
    const struct jet_seat_tree *tree = &caller->pool->state.tree;
    return jet_share_start(tree, tree->branches[branch].end, caller->demand) -
           jet_share_start(tree, tree->branches[branch].first, caller->demand);
}

static void call_branch(struct caller *caller, unsigned branch)
{
    const struct jet_seat_tree *tree = &caller->pool->state.tree;
    unsigned shares = count_shares(caller, branch);
    if (shares == 0)
        return;
    uint32_t first_piece = jet_share_start(tree, tree->branches[branch].first, caller->demand);
    unsigned first = jet_share_owner(tree, first_piece, caller->demand);
    struct jet_seat *seat = &caller->pool->seats[first];
    int call = call_to(branch, caller->demand);
    bool is_too_much = shares > caller->most_for_sleeper && seat->mail <= JET_SEAT_ASLEEP;
    if (first != JET_HOST_SEAT && !is_too_much && (deliver(seat, call) || is_on_its_way(caller, seat, call)))
        return;

    if (!jet_is_leaf(tree, branch)) {
        call_branch(caller, jet_child(tree, branch, true));
        call_branch(caller, jet_child(tree, branch, false));
    } else if (first != JET_HOST_SEAT) {
        call_substitute(caller, first);
    }
}

/* All of a branch but the caller's own seat, and the largest part first. */
static void call_around(struct caller *caller, unsigned branch, unsigned own_seat)
{
    const struct jet_seat_tree *tree = &caller->pool->state.tree;
    while (!jet_is_leaf(tree, branch)) {
        unsigned shares = count_shares(caller, branch);
        if (shares <= caller->most_for_sleeper)
            caller->most_for_sleeper = jet_divide_up(shares, SLEEPERS_PER_BRANCH);
        bool second = own_seat >= tree->branches[branch].middle;
        call_branch(caller, jet_child(tree, branch, !second));
        branch = jet_child(tree, branch, second);
    }
}

void jet_call_to_job(struct jet_seat *seat, size_t units)
{
    struct jet_pool *pool = seat->pool;
    const struct jet_seat_tree *tree = &pool->state.tree;
    struct caller caller = {pool, jet_min(units, pool->seat_count), units < pool->seat_count, UINT_MAX};
    call_around(&caller, 0, seat->index);
    /* The host's seat gets no calls and may stay empty, so some seat without a share stands in for it. */
    if (seat->index != JET_HOST_SEAT && jet_has_share(tree, tree->leaves[seat->index].branch, caller.demand))
        call_substitute(&caller, JET_HOST_SEAT);
    jet_call_deputy(pool);
}

void jet_pass_call_on(struct jet_seat *seat, int mail, bool declines)
{
    struct jet_pool *pool = seat->pool;
    if (mail <= JET_SEAT_CALLED || jet_board_open_count(&pool->state.board) == 0)
        return;
    unsigned demand = (mail - JET_SEAT_CALLED) % DEMAND_LIMIT;
    struct caller caller = {pool, demand, demand < pool->seat_count, UINT_MAX};
    call_around(&caller, (mail - JET_SEAT_CALLED) / DEMAND_LIMIT, seat->index);
    if (declines)
        call_substitute(&caller, seat->index);
}

void jet_call_all_to_stop(struct jet_pool *pool)
{
    pool->state.stopping = true;
    for (unsigned i = JET_HOST_SEAT + 1; i < pool->seat_count; i++)
        if (pool->seats[i].mail != JET_SEAT_EMPTY)
            deliver(&pool->seats[i], JET_SEAT_CALLED);
    pool->state.deputy_called = 1;
    jet_futex_wake(&pool->state.deputy_called, 1);
}
