/* An executable on the CPU, and its kernels. */
#pragma once

#include "core/device.h"
#include "devices/cpu/check/checked.h"
#include "formats/order.h"
#include "support/lock.h"

/* What JETCL_TIERS asks for. */
enum jet_tiering {
    JET_TIERING_OFF,
    JET_TIERING_ON,
    JET_TIERING_QUICK_ONLY,
    JET_TIERING_MIXED, /* tiles take turns on the code of both tiers and several plans */
};

struct jet_cpu_kernel {
    struct jet_device_kernel base;
    struct jet_cpu_program *program;
    struct jet_code *_Atomic newest_code; /* a list of all, which owns them */

    struct jet_long_lock variants_lock; /* for adding one */
    struct jet_variant *_Atomic newest_variant;

    struct jet_long_lock quick_lock;
    struct jet_code *_Atomic quick[2]; /* for any launch, and for any with small ids */
    atomic_bool is_wanted;             /* it has been launched, or is being compiled ahead */
    atomic_int finished_jobs;          /* a futex */

    struct jet_check_history history;
};

struct jet_cpu_program {
    struct jet_device_program base;
    atomic_uint holders; /* the core, and each job in the background */
    atomic_bool is_unloaded;
    atomic_uint compiled_ahead; /* kernels that have not been launched yet */
    unsigned cpus;

    /* From the environment. */
    struct jet_emit_order order;
    enum jet_product report; /* that is printed for each variant, or 0 */
    enum jet_tiering tiering;
    bool tunes;

    struct jet_long_lock variables_lock;
    struct jet_linked_object *_Atomic variables;
    struct jet_cpu_kernel kernels[];
};

struct jet_device_program *jet_cpu_load_program(cl_device_id device, const struct jet_module *module);
void jet_cpu_unload_program(struct jet_device_program *base);
struct jet_device_kernel *jet_cpu_find_kernel(struct jet_device_program *program, size_t index);
const struct jet_host_variable *jet_cpu_list_variables(struct jet_device_program *program,
                                                       struct jet_bytes *log);
void jet_cpu_unload_compiler(void);

void jet_cpu_release_program(struct jet_cpu_program *program);
