#include "core/program.h"

#include "core/constructor.h"
#include "core/context.h"
#include "core/log.h"
#include "core/watcher.h"
#include "support/clock.h"
#include "support/settings.h"

#include <stdlib.h>
#include <string.h>

/* What a build, compile or link is to do for one device. */
struct recipe {
    cl_int (*make)(const struct recipe *recipe, const struct jet_build *old, struct jet_build *made);
    struct jet_source source;
    const cl_program *inputs;
    size_t input_count;
};

cl_program jet_program_create(cl_context context, enum jet_program_origin origin,
                              struct jet_device_list devices)
{
    if (devices.count == 0)
        devices = (struct jet_device_list){context->device_count, context->devices};
    cl_program program = calloc(1, sizeof *program + devices.count * sizeof(struct jet_build));
    if (!program)
        return NULL;
    jet_object_init(&program->base, JET_PROGRAM, context);
    jet_retain(context);
    program->context = context;
    program->origin = origin;
    program->build_count = devices.count;
    for (cl_uint i = 0; i < devices.count; i++) {
        jet_device_retain(devices.devices[i]);
        program->builds[i] = (struct jet_build){.device = devices.devices[i], .status = CL_BUILD_NONE};
    }
    return program;
}

static void clear_build(struct jet_build *build)
{
    if (build->executable)
        build->device->ops->unload_program(build->executable);
    if (build->module)
        jet_module_destroy(build->module);
    jet_bytes_free(&build->options);
    jet_bytes_free(&build->log);
}

void jet_program_release(cl_program program)
{
    if (!jet_object_drop(&program->base))
        return;
    for (cl_uint i = 0; i < program->build_count; i++) {
        clear_build(&program->builds[i]);
        jet_device_release(program->builds[i].device);
    }
    jet_bytes_free(&program->source);
    jet_bytes_free(&program->il);
    jet_lock_finish(&program->lock);
    jet_context_release(program->context);
    jet_object_free(program);
}

struct jet_build *jet_program_find_build(cl_program program, cl_device_id device)
{
    for (; device; device = device->parent)
        for (cl_uint i = 0; i < program->build_count; i++)
            if (program->builds[i].device == device)
                return &program->builds[i];
    return NULL;
}

bool jet_program_is_building(cl_program program)
{
    for (cl_uint i = 0; i < program->build_count; i++)
        if (jet_build_is_running(&program->builds[i]))
            return true;
    return false;
}

const struct jet_module *jet_program_executable(cl_program program)
{
    for (cl_uint i = 0; i < program->build_count; i++)
        if (program->builds[i].executable)
            return program->builds[i].module;
    return NULL;
}

static cl_int copy_module(const struct jet_module *module, struct jet_build *made)
{
    return jet_module_open(module->binary.data, module->binary.size, &made->module, &made->log);
}

static cl_int build_source(const struct recipe *recipe, const struct jet_build *old, struct jet_build *made)
{
    return old->device->ops->build(&recipe->source, &made->module, &made->log);
}

static cl_int compile_source(const struct recipe *recipe, const struct jet_build *old, struct jet_build *made)
{
    return old->device->ops->compile(&recipe->source, &made->module, &made->log);
}

static cl_int build_binary(const struct recipe *recipe, const struct jet_build *old, struct jet_build *made)
{
    if (!old->module)
        return CL_INVALID_BINARY;
    const struct jet_device_ops *ops = old->device->ops;
    cl_int error = ops->check_build_options(recipe->source.options, &made->log);
    if (error != CL_SUCCESS)
        return error;
    if (old->module->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        return copy_module(old->module, made);

    const struct jet_module *input = old->module;
    error = ops->link(&input, 1, "", &made->module, &made->log);
    return error == CL_LINK_PROGRAM_FAILURE ? CL_BUILD_PROGRAM_FAILURE : error;
}

/* A copy, since the input may be rebuilt while the linker works. NULL if there is nothing to link. */
static cl_int copy_link_input(cl_program input, cl_device_id device, struct jet_module **module)
{
    struct jet_build copy = {.device = device};
    cl_int error = CL_SUCCESS;
    jet_lock(&input->lock);
    const struct jet_build *build = jet_program_find_build(input, device);
    if (build && jet_build_is_running(build))
        error = CL_INVALID_OPERATION;
    else if (build && build->module && build->module->type != CL_PROGRAM_BINARY_TYPE_EXECUTABLE)
        error = copy_module(build->module, &copy);
    jet_unlock(&input->lock);
    jet_bytes_free(&copy.log);
    *module = copy.module;
    return error;
}

static cl_int link_inputs(const struct recipe *recipe, const struct jet_build *old, struct jet_build *made)
{
    struct jet_module **modules = (struct jet_module **)calloc(recipe->input_count, sizeof(void *));
    if (!modules)
        return CL_OUT_OF_HOST_MEMORY;

    cl_int error = CL_SUCCESS;
    size_t found = 0;
    for (size_t i = 0; i < recipe->input_count && error == CL_SUCCESS; i++) {
        error = copy_link_input(recipe->inputs[i], old->device, &modules[found]);
        found += modules[found] != NULL;
    }
    if (error == CL_SUCCESS && found == recipe->input_count)
        error = old->device->ops->link((const struct jet_module *const *)modules, found,
                                       recipe->source.options, &made->module, &made->log);
    else if (error == CL_SUCCESS && found > 0)
        error = CL_INVALID_OPERATION;

    for (size_t i = 0; i < found; i++)
        jet_module_destroy(modules[i]);
    free((void *)modules);
    return error;
}

/* With the user's options after the application's, which does not see them. */
static cl_int follow(struct recipe recipe, const struct jet_build *old, struct jet_build *made)
{
    struct jet_bytes options = {0};
    const char *added = jet_setting(JET_SETTING_BUILD_OPTIONS);
    if (added) {
        jet_bytes_printf(&options, "%s %s", recipe.source.options, added);
        recipe.source.options = options.data;
    }
    cl_int error = options.out_of_memory ? CL_OUT_OF_HOST_MEMORY : recipe.make(&recipe, old, made);
    jet_bytes_free(&options);
    return error;
}

static cl_int make_for_device(cl_program program, struct jet_build *build, const struct recipe *recipe)
{
    struct jet_build made = {.device = build->device};
    jet_bytes_append(&made.options, recipe->source.options, strlen(recipe->source.options));
    cl_int error = made.options.out_of_memory ? CL_OUT_OF_HOST_MEMORY : follow(*recipe, build, &made);
    if (error != CL_SUCCESS && error != CL_INVALID_LINKER_OPTIONS && made.log.size > 0)
        jet_log_reason(jet_bytes_text(&made.log));
    if (error == CL_SUCCESS && made.module && made.module->type == CL_PROGRAM_BINARY_TYPE_EXECUTABLE) {
        made.executable = made.device->ops->load_program(made.device, made.module);
        if (!made.executable)
            error = CL_OUT_OF_HOST_MEMORY;
    }
    if (error != CL_SUCCESS)
        made.status = CL_BUILD_ERROR;
    else
        made.status = made.module ? CL_BUILD_SUCCESS : CL_BUILD_NONE;

    jet_lock(&program->lock);
    struct jet_build old = *build;
    if (!made.module && program->origin == JET_FROM_BINARY) {
        /* The binary is all that such a program has. */
        made.module = old.module;
        old.module = NULL;
    }
    build->status = made.status;
    build->running_in = 0;
    build->options = made.options;
    build->log = made.log;
    build->module = made.module;
    build->executable = made.executable;
    jet_unlock(&program->lock);
    clear_build(&old);
    return error;
}

static bool is_part_of(cl_device_id device, cl_device_id whole)
{
    while (device && device != whole)
        device = device->parent;
    return device != NULL;
}

/* A build for a device is also one for its sub-devices. */
static bool is_listed(cl_program program, struct jet_device_list list, const struct jet_build *build)
{
    for (cl_uint i = 0; i < list.count; i++)
        if (jet_program_find_build(program, list.devices[i]) == build ||
            is_part_of(build->device, list.devices[i]))
            return true;
    return list.count == 0;
}

static cl_int make_for_devices(cl_program program, struct jet_device_list devices, struct recipe recipe)
{
    if (!recipe.source.options)
        recipe.source.options = "";

    const struct jet_build *end = program->builds + program->build_count;
    jet_lock(&program->lock);
    bool busy = program->kernel_count > 0;
    for (struct jet_build *build = program->builds; build < end; build++)
        busy |= is_listed(program, devices, build) && jet_build_is_running(build);
    for (struct jet_build *build = program->builds; build < end && !busy; build++)
        if (is_listed(program, devices, build))
            build->running_in = jet_fork_generation();
    jet_unlock(&program->lock);
    if (busy)
        return jet_refuse(program->context, CL_INVALID_OPERATION,
                          "the program is being built, or still has kernel objects");

    cl_int first_error = CL_SUCCESS;
    for (cl_uint i = 0; i < program->build_count; i++) {
        if (!is_listed(program, devices, &program->builds[i]))
            continue;
        uint64_t start = jet_clock_ns();
        cl_int error = make_for_device(program, &program->builds[i], &recipe);
        JET_TELL_WATCHER(program_built, program, program->builds[i].device, error, start, jet_clock_ns());
        if (first_error == CL_SUCCESS)
            first_error = error;
    }
    return first_error;
}

static cl_int construct(cl_program program, struct jet_device_list devices)
{
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < program->build_count && error == CL_SUCCESS; i++) {
        struct jet_build *build = &program->builds[i];
        jet_lock(&program->lock);
        bool is_due =
            is_listed(program, devices, build) && build->executable && build->module->has_constructor;
        jet_unlock(&program->lock);
        if (is_due)
            error = jet_run_constructor(program, build->device);
    }
    return error;
}

static cl_int make(cl_program program, struct jet_device_list devices, struct recipe recipe)
{
    /* Another thread may set a specialization constant during the build. */
    struct jet_bytes spirv = {0};
    recipe.source.is_spirv = program->origin == JET_FROM_IL;
    if (recipe.source.is_spirv) {
        jet_lock(&program->lock);
        jet_bytes_append(&spirv, program->source.data, program->source.size);
        jet_unlock(&program->lock);
    }
    recipe.source.text = jet_bytes_text(recipe.source.is_spirv ? &spirv : &program->source);
    recipe.source.size = program->source.size;
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    cl_int error = spirv.out_of_memory ? CL_OUT_OF_HOST_MEMORY : make_for_devices(program, devices, recipe);
    pthread_setcancelstate(cancel_state, NULL);
    jet_bytes_free(&spirv);
    return error == CL_SUCCESS ? construct(program, devices) : error;
}

cl_int jet_program_build(cl_program program, struct jet_device_list devices, const char *options)
{
    struct recipe recipe = {.make = jet_program_is_compilable(program) ? build_source : build_binary,
                            .source.options = options};
    return make(program, devices, recipe);
}

cl_int jet_program_compile(cl_program program, struct jet_device_list devices, const char *options,
                           const struct jet_embedded_header *headers, size_t header_count)
{
    struct recipe recipe = {.make = compile_source,
                            .source = {.options = options, .headers = headers, .header_count = header_count}};
    return make(program, devices, recipe);
}

cl_int jet_program_link(cl_program program, const cl_program *inputs, size_t input_count, const char *options)
{
    struct recipe recipe = {
        .make = link_inputs, .source.options = options, .inputs = inputs, .input_count = input_count};
    return make(program, (struct jet_device_list){0}, recipe);
}
