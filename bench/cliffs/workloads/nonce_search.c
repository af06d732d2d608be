// A long integer chain in a loop that could diverge, but hardly ever does.
#include "workload.h"

enum {
    TRIES = 16,
    ROUNDS = 24,
    SALT = 0x2545f491,
    LIMIT = 1 << 22
};

static int nonce_count, item_count;
static cl_uint *found;

static void setup(Job *job)
{
    nonce_count = job_size(job, 1000003, 5003);
    item_count = divide_up(nonce_count, TRIES);
    found = job_buffer(job, ROLE_OUTPUT, item_count, sizeof *found);
    JOB_LAUNCH(job, "nonce_search", grid_1d(item_count, 256), arg_mem(found), arg_int(SALT), arg_int(LIMIT),
               arg_int(TRIES), arg_int(nonce_count));
}

static uint32_t turn(uint32_t value, int bits)
{
    return value << bits | value >> (32 - bits);
}

static void verify(const Job *job, Check *check)
{
    const cl_uint *got = job_result(job, found);
    for (int i = 0; i < item_count; i += 3) {
        uint32_t want = 0;
        for (int n = i * TRIES; n < (i + 1) * TRIES && n < nonce_count; n++) {
            uint32_t nonce = (uint32_t)n, a = nonce, b = SALT, c = ~nonce;
            for (uint32_t k = 1; k <= ROUNDS; k++) {
                a = turn(a + (b ^ c) + k, 7) + b;
                c = turn(c + (a & b) + nonce, 13) + a;
                b = turn(b + (a | c) + SALT, 19) + c;
            }
            if (b < LIMIT)
                want = a ^ c;
        }
        check_exact(check, i, got[i], want);
    }
}

const Workload workload_nonce_search = {.name = "nonce_search", .setup = setup, .verify = verify};
