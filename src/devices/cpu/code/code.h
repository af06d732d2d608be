/* One object file of a kernel, made and linked. It lasts as long as the program. */
#pragma once

#include "core/commands/kernel_event.h"
#include "devices/cpu/code/program.h"
#include "jit/client.h"

struct jet_code {
    jet_entry_fn entry;
    struct jet_kernel_traits traits;
    struct jet_emit_order order;
    struct jet_checked_code checked;
    struct jet_linked_object *object;
    struct jet_code *older;

    /* For the first launch that gets it to pass on. */
    atomic_bool is_announced;
    bool from_cache;
    uint64_t start;
    uint64_t end;
    struct jet_bytes fault; /* why vectorizing failed, if it did */
};

static inline uint32_t jet_code_width(const struct jet_code *code)
{
    return code->traits.hot_width;
}

static inline bool jet_is_quick(const struct jet_code *code)
{
    return code->traits.tier == JET_TIER_QUICK;
}

/* With what the environment says, for optimised code and the cost model's plan. */
struct jet_emit_order jet_order_for(const struct jet_cpu_kernel *kernel,
                                    const struct jet_launch_facts *facts);
/* NULL on failure, with the reason in the log. */
struct jet_code *jet_make_code(struct jet_cpu_kernel *kernel, const struct jet_emit_order *order,
                               enum jet_urgency urgency, struct jet_bytes *log);
/* With all that is older. */
void jet_free_code(struct jet_code *code);

/* Tells tools of new code, and the application of a fault in making it. */
void jet_announce_code(const struct jet_kernel_event *launch, struct jet_code *code);
/* For JETCL_EXPLAIN. `trials`, which may be empty, goes at the end of the text or of the JSON object. */
void jet_print_code_report(const struct jet_cpu_program *program, const struct jet_code *code,
                           const char *trials);
