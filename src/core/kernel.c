#include "core/kernel.h"

#include "core/context.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

/* The kernel's place in the module, or the number of kernels if it is not there. */
static size_t find_by_name(const struct jet_module *module, const char *name)
{
    size_t index = 0;
    while (index < module->kernel_count &&
           (module->kernels[index].is_block || strcmp(module->kernels[index].name, name) != 0))
        index++;
    return index;
}

static bool same_signature(const struct jet_kernel_info *a, const struct jet_kernel_info *b)
{
    if (a->arg_count != b->arg_count)
        return false;
    for (uint32_t i = 0; i < a->arg_count; i++)
        if (a->args[i].kind != b->args[i].kind || a->args[i].size != b->args[i].size ||
            strcmp(a->args[i].type_name, b->args[i].type_name) != 0)
            return false;
    return true;
}

/* Under the program's lock. */
static cl_int bind_to_builds(cl_kernel kernel, cl_program program, const char *name)
{
    if (jet_program_is_building(program) || !jet_program_executable(program))
        return CL_INVALID_PROGRAM_EXECUTABLE;

    bool differs = false;
    for (cl_uint i = 0; i < program->build_count; i++) {
        const struct jet_build *build = &program->builds[i];
        if (!build->executable)
            continue;
        size_t index = find_by_name(build->module, name);
        if (index == build->module->kernel_count) {
            differs = true;
            continue;
        }
        kernel->by_build[i] = build->device->ops->find_kernel(build->executable, index);
        if (!kernel->info)
            kernel->info = kernel->by_build[i]->info;
        differs |= !same_signature(kernel->info, kernel->by_build[i]->info);
    }
    if (!kernel->info)
        return CL_INVALID_KERNEL_NAME;
    if (differs)
        return CL_INVALID_KERNEL_DEFINITION;

    size_t states_size = kernel->info->arg_count * sizeof *kernel->args;
    kernel->args = calloc(1, states_size + kernel->info->arg_block_size + 1);
    if (!kernel->args)
        return CL_OUT_OF_HOST_MEMORY;
    kernel->arg_block = (char *)kernel->args + states_size;
    program->kernel_count++;
    return CL_SUCCESS;
}

static cl_kernel join_program(cl_kernel kernel, cl_program program)
{
    jet_object_init(&kernel->base, JET_KERNEL, program);
    jet_retain(program);
    kernel->program = program;
    kernel->context = program->context;
    return kernel;
}

cl_int jet_kernel_create(cl_program program, const char *name, cl_kernel *kernel)
{
    cl_kernel created = calloc(1, sizeof *created + program->build_count * sizeof(void *));
    if (!created)
        return CL_OUT_OF_HOST_MEMORY;

    jet_lock(&program->lock);
    cl_int error = bind_to_builds(created, program, name);
    jet_unlock(&program->lock);
    if (error != CL_SUCCESS) {
        free(created);
        const char *reason = "there is not enough memory";
        if (error == CL_INVALID_PROGRAM_EXECUTABLE)
            reason = "the program has not been built";
        else if (error == CL_INVALID_KERNEL_NAME)
            reason = "the program has no kernel of that name";
        else if (error == CL_INVALID_KERNEL_DEFINITION)
            reason = "it differs between the program's devices";
        return jet_refuse(program->context, error, "cannot create kernel '%s': %s", name, reason);
    }
    *kernel = join_program(created, program);
    return CL_SUCCESS;
}

cl_kernel jet_block_create(cl_program program, cl_device_id device, uint32_t number)
{
    cl_kernel block = calloc(1, sizeof *block + program->build_count * sizeof(void *));
    if (!block)
        return NULL;
    const struct jet_build *build = jet_program_find_build(program, device);
    struct jet_device_kernel *built =
        device->ops->find_kernel(build->executable, jet_visible_kernel_count(build->module) + number);
    block->by_build[build - program->builds] = built;
    block->info = built->info;
    jet_lock(&program->lock);
    program->kernel_count++;
    jet_unlock(&program->lock);
    return join_program(block, program);
}

cl_int jet_kernel_clone(cl_kernel source, cl_kernel *kernel)
{
    cl_int error = jet_kernel_create(source->program, source->info->name, kernel);
    if (error != CL_SUCCESS)
        return error;
    memcpy((*kernel)->args, source->args, source->info->arg_count * sizeof *source->args);
    memcpy((*kernel)->arg_block, source->arg_block, source->info->arg_block_size);
    (*kernel)->follows_pointers = source->follows_pointers;
    return CL_SUCCESS;
}

void jet_kernel_release(cl_kernel kernel)
{
    if (!jet_object_drop(&kernel->base))
        return;
    jet_lock(&kernel->program->lock);
    kernel->program->kernel_count--;
    jet_unlock(&kernel->program->lock);
    jet_program_release(kernel->program);
    free(kernel->args);
    jet_object_free(kernel);
}

struct jet_device_kernel *jet_kernel_for_device(cl_kernel kernel, cl_device_id device)
{
    const struct jet_build *build = jet_program_find_build(kernel->program, device);
    return build ? kernel->by_build[build - kernel->program->builds] : NULL;
}

void jet_kernel_set_value(cl_kernel kernel, cl_uint index, const void *value)
{
    const struct jet_arg_info *arg = &kernel->info->args[index];
    memcpy(kernel->arg_block + arg->offset, value, arg->size);
    kernel->args[index] = (struct jet_arg_state){.is_set = true};
}

void jet_kernel_set_memory(cl_kernel kernel, cl_uint index, cl_mem memory)
{
    void *value = memory ? memory->kernel_value : NULL;
    jet_kernel_set_value(kernel, index, (const void *)&value);
    kernel->args[index].memory = memory;
}

void jet_kernel_set_local(cl_kernel kernel, cl_uint index, size_t size)
{
    kernel->args[index] = (struct jet_arg_state){.is_set = true, .local_size = size};
}

size_t jet_kernel_local_size(cl_kernel kernel)
{
    size_t total = kernel->info->local_size;
    for (uint32_t i = 0; i < kernel->info->arg_count; i++)
        if (__builtin_add_overflow(total, kernel->args[i].local_size, &total))
            return SIZE_MAX;
    return total;
}
