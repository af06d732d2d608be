#include "devices/cpu/code/program.h"

#include "abi/sub_group_size.h"
#include "devices/cpu/code/background.h"
#include "devices/cpu/code/tiers.h"
#include "devices/cpu/loader.h"
#include "jit/client.h"
#include "support/arith.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* A group's private memory is kept below this by allowing smaller groups only. */
    GROUP_PRIVATE_BUDGET = 64 << 20,
    PREFERRED_GROUP_MULTIPLE = 32,
};

static enum jet_tiering choose_tiering(const struct jet_cpu_program *program, bool has_given_code)
{
    const char *asked = jet_setting(JET_SETTING_TIERS);
    if (has_given_code || (asked ? strcmp(asked, "0") == 0 : program->report != 0))
        return JET_TIERING_OFF;
    if (asked && strcmp(asked, "quick") == 0)
        return JET_TIERING_QUICK_ONLY;
    return asked && strcmp(asked, "mixed") == 0 ? JET_TIERING_MIXED : JET_TIERING_ON;
}

static void read_environment(struct jet_cpu_program *program)
{
    program->order = jet_order_from_environment();
    const char *explains = jet_setting(JET_SETTING_EXPLAIN);
    if (explains)
        program->report = strcmp(explains, "json") == 0 ? JET_PRODUCT_JSON_REPORT : JET_PRODUCT_REPORT;
    bool has_given_code = program->order.checked || program->order.width || jet_setting(JET_SETTING_PLAN);
    program->tiering = choose_tiering(program, has_given_code);
    program->tunes =
        jet_setting(JET_SETTING_TUNE) && !has_given_code && program->tiering != JET_TIERING_MIXED;
}

struct jet_device_program *jet_cpu_load_program(cl_device_id device, const struct jet_module *module)
{
    struct jet_cpu_program *program =
        calloc(1, sizeof *program + module->kernel_count * sizeof(struct jet_cpu_kernel));
    if (!program)
        return NULL;
    program->base.module = jet_module_share(module);
    program->holders = 1;
    program->cpus = device->info.compute_units;
    read_environment(program);

    for (uint32_t i = 0; i < module->kernel_count; i++) {
        struct jet_cpu_kernel *kernel = &program->kernels[i];
        const struct jet_kernel_info *info = &module->kernels[i];
        size_t required = (size_t)info->required_group_size[0] * info->required_group_size[1] *
                          info->required_group_size[2];
        size_t group_size = device->info.max_group_size;
        while (group_size / 2 >= jet_max(required, 1) &&
               info->private_size > GROUP_PRIVATE_BUDGET / group_size)
            group_size /= 2;
        kernel->base = (struct jet_device_kernel){
            .info = info,
            .max_group_size = group_size,
            .preferred_group_multiple = jet_min(PREFERRED_GROUP_MULTIPLE, group_size),
            .sub_group_size = info->required_sub_group_size ?: JET_DEFAULT_SUB_GROUP_SIZE,
        };
        kernel->program = program;
    }
    return &program->base;
}

void jet_cpu_release_program(struct jet_cpu_program *program)
{
    if (atomic_fetch_sub(&program->holders, 1) > 1)
        return;
    for (uint32_t i = 0; i < program->base.module->kernel_count; i++) {
        struct jet_cpu_kernel *kernel = &program->kernels[i];
        jet_free_variants(kernel->newest_variant);
        jet_free_code(kernel->newest_code);
        jet_bytes_free(&kernel->history.faults);
    }
    if (program->variables)
        jet_unload_object(program->variables);
    jet_module_destroy((struct jet_module *)program->base.module);
    free(program);
}

void jet_cpu_unload_program(struct jet_device_program *base)
{
    struct jet_cpu_program *program = (struct jet_cpu_program *)base;
    program->is_unloaded = true;
    jet_cpu_release_program(program);
}

struct jet_device_kernel *jet_cpu_find_kernel(struct jet_device_program *program, size_t index)
{
    struct jet_cpu_kernel *kernel = &((struct jet_cpu_program *)program)->kernels[index];
    jet_compile_ahead(kernel);
    return &kernel->base;
}

void jet_cpu_unload_compiler(void)
{
    jet_drop_background_jobs();
    jet_compiler_unload();
}
