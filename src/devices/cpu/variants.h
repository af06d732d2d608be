/* An executable on the CPU: for each kernel, the machine code made so far for its launches. */
#pragma once

#include "abi/kernel.h"
#include "core/commands/kernel_event.h"
#include "devices/cpu/check/checked.h"

struct jet_variant {
    struct jet_launch_facts facts;
    jet_entry_fn entry;
    struct jet_kernel_traits traits;
    bool fell_back; /* vectorizing failed */
    bool from_cache;
    struct jet_checked_code checked;
    struct jet_linked_object *object;
    struct jet_variant *older;

    /* For traits.loop_arguments. */
    struct jet_variant *_Atomic with_values; /* a list of this variant for particular values */
    _Atomic uint64_t last_values;            /* a hash of those of the last launch */
    _Atomic uint64_t busy_ns;                /* spent on launches since they last changed */
};

static inline uint32_t jet_variant_width(const struct jet_variant *variant)
{
    return variant->traits.hot_width;
}

struct jet_device_program *jet_cpu_load_program(cl_device_id device, const struct jet_module *module);
void jet_cpu_unload_program(struct jet_device_program *base);
struct jet_device_kernel *jet_cpu_find_kernel(struct jet_device_program *program, size_t index);

cl_int jet_cpu_find_events(cl_context context, struct jet_device_kernel *base, cl_bitfield *events,
                           const cl_bitfield **by_argument);

/* Finds or compiles a variant that is right for the launch. It lasts as long as the program's build. */
cl_int jet_find_variant(const struct jet_kernel_event *launch, struct jet_variant **variant);
