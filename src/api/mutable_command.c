#include "api/mutable_command.h"

#include "api/api.h"
#include "api/info.h"
#include "core/memory.h"

#include <stdlib.h>
#include <string.h>

/* What an update can change. A size or offset that was never given is 0. */
struct settings {
    cl_kernel arguments; /* a clone that holds them, retained; NULL in a buffer that is not mutable */
    size_t offset[3];
    size_t global_size[3];
    size_t local_size[3];
    bool has_local_size;
};

struct _cl_mutable_command_khr {
    struct jet_object base;
    cl_command_buffer_khr buffer; /* the owner */
    cl_mutable_command_khr next;
    cl_kernel kernel; /* retained; the application's */
    struct jet_bit_properties properties;
    uint32_t node;
    cl_uint dimensions;

    /* Under the buffer's lock. */
    struct settings settings;
    size_t draft_index; /* its place in the running update, if the draft there is for this command */
};

/* An update works on copies of the settings, so that a refused one changes nothing. */
struct draft {
    cl_mutable_command_khr command;
    struct settings settings;
};

struct update {
    cl_command_buffer_khr buffer;
    size_t count;
    struct draft *drafts;
    struct jet_replacement *changes;
};

static bool is_mutable(cl_command_buffer_khr buffer)
{
    return buffer->properties.flags & CL_COMMAND_BUFFER_MUTABLE_KHR;
}

static cl_mutable_dispatch_fields_khr updatable_fields(const struct jet_bit_properties *properties)
{
    return properties->has_flags ? properties->flags : JET_UPDATABLE_FIELDS;
}

static bool has_all_arguments(cl_kernel kernel)
{
    for (uint32_t i = 0; i < kernel->info->arg_count; i++)
        if (!kernel->args[i].is_set)
            return false;
    return true;
}

/* Takes the parts of the range that are not NULL. */
static void set_range(struct settings *settings, const struct jet_range_request *range)
{
    size_t size = range->dimensions * sizeof(size_t);
    if (range->offset)
        memcpy(settings->offset, range->offset, size);
    if (range->global_size)
        memcpy(settings->global_size, range->global_size, size);
    if (range->local_size) {
        memcpy(settings->local_size, range->local_size, size);
        settings->has_local_size = true;
    }
}

static struct jet_range_request range_of(const struct settings *settings, cl_uint dimensions)
{
    return (struct jet_range_request){dimensions, settings->offset, settings->global_size,
                                      settings->has_local_size ? settings->local_size : NULL};
}

/* A kernel does not keep its arguments, and a command that still lacks one has no launch that would. */
static void keep_objects(cl_kernel arguments)
{
    for (struct jet_arg_state *arg = arguments->args; arg < arguments->args + arguments->info->arg_count;
         arg++) {
        if (jet_object_is(arg->memory, JET_MEMORY))
            jet_retain(arg->memory);
        else if (arg->memory)
            *arg = (struct jet_arg_state){.is_set = false};
    }
}

static void release_objects(cl_kernel arguments)
{
    for (uint32_t i = 0; i < arguments->info->arg_count; i++)
        jet_memory_release(arguments->args[i].memory);
}

static void destroy(cl_mutable_command_khr command)
{
    jet_object_drop(&command->base);
    if (command->settings.arguments) {
        release_objects(command->settings.arguments);
        jet_kernel_release(command->settings.arguments);
    }
    jet_kernel_release(command->kernel);
    free(command);
}

void jet_destroy_mutable_commands(cl_command_buffer_khr buffer)
{
    while (buffer->mutable_commands) {
        cl_mutable_command_khr command = buffer->mutable_commands;
        buffer->mutable_commands = command->next;
        destroy(command);
    }
}

/* Returns NULL without memory. */
static cl_mutable_command_khr create(cl_command_buffer_khr buffer, cl_kernel kernel,
                                     const struct jet_range_request *range,
                                     const struct jet_bit_properties *properties)
{
    cl_mutable_command_khr command = calloc(1, sizeof *command);
    if (!command ||
        (is_mutable(buffer) && jet_kernel_clone(kernel, &command->settings.arguments) != CL_SUCCESS)) {
        free(command);
        return NULL;
    }
    if (command->settings.arguments)
        keep_objects(command->settings.arguments);
    jet_object_init(&command->base, JET_MUTABLE_COMMAND, buffer);
    command->buffer = buffer;
    jet_retain(kernel);
    command->kernel = kernel;
    command->properties = *properties;
    command->dimensions = range->dimensions;
    set_range(&command->settings, range);
    return command;
}

/* Takes over the launch, which may be NULL. */
static cl_int add_with_handle(cl_mutable_command_khr command, cl_event launch, struct jet_recording recording,
                              cl_mutable_command_khr *handle)
{
    uint32_t *sync_point = recording.node;
    recording.node = &command->node;
    cl_int error = jet_graph_add(&recording, CL_COMMAND_NDRANGE_KERNEL, launch);
    if (error != CL_SUCCESS) {
        destroy(command);
        return error;
    }

    cl_command_buffer_khr buffer = command->buffer;
    jet_long_lock(&buffer->lock);
    command->next = buffer->mutable_commands;
    buffer->mutable_commands = command;
    jet_long_unlock(&buffer->lock);
    if (sync_point)
        *sync_point = command->node;
    *handle = command;
    return CL_SUCCESS;
}

cl_int jet_record_launch(cl_command_buffer_khr buffer, cl_kernel kernel,
                         const struct jet_range_request *range, const struct jet_bit_properties *properties,
                         const struct jet_recording *recording, cl_mutable_command_khr *handle)
{
    cl_command_queue queue = buffer->graph->queue;
    bool arguments_may_follow = is_mutable(buffer) && (handle || properties->has_flags) &&
                                (updatable_fields(properties) & CL_MUTABLE_DISPATCH_ARGUMENTS_KHR);
    cl_event launch = NULL;
    cl_int error = arguments_may_follow && !has_all_arguments(kernel)
                       ? jet_check_range(queue, kernel, range)
                       : jet_kernel_event_create(queue, kernel, CL_COMMAND_NDRANGE_KERNEL, range, &launch);
    if (error != CL_SUCCESS)
        return error;
    if (!handle)
        return jet_graph_add(recording, CL_COMMAND_NDRANGE_KERNEL, launch);

    cl_mutable_command_khr command = create(buffer, kernel, range, properties);
    if (command)
        return add_with_handle(command, launch, *recording, handle);
    if (launch)
        jet_command_discard(launch);
    return CL_OUT_OF_HOST_MEMORY;
}

static cl_int check_config(cl_command_buffer_khr buffer, const cl_mutable_dispatch_config_khr *config)
{
    cl_context context = buffer->context;
    cl_mutable_command_khr command = config->command;
    if (!jet_object_is(command, JET_MUTABLE_COMMAND) || command->buffer != buffer)
        return jet_refuse(context, CL_INVALID_MUTABLE_COMMAND_KHR,
                          "%p is not a command of this command buffer", (void *)command);
    const char *name = command->kernel->info->name;
    if ((config->num_args == 0) != (config->arg_list == NULL) ||
        (config->num_svm_args == 0) != (config->arg_svm_list == NULL) ||
        (config->num_exec_infos == 0) != (config->exec_info_list == NULL))
        return jet_refuse(context, CL_INVALID_VALUE,
                          "a list in the update of kernel '%s' does not match its count", name);
    if (config->work_dim != 0 && config->work_dim != command->dimensions)
        return jet_refuse(context, CL_INVALID_OPERATION, "kernel '%s' was recorded with work_dim %u, not %u",
                          name, command->dimensions, config->work_dim);

    const struct {
        cl_mutable_dispatch_fields_khr field;
        bool changes;
        const char *name;
    } parts[] = {
        {CL_MUTABLE_DISPATCH_GLOBAL_OFFSET_KHR, config->global_work_offset, "global offset"},
        {CL_MUTABLE_DISPATCH_GLOBAL_SIZE_KHR, config->global_work_size, "global size"},
        {CL_MUTABLE_DISPATCH_LOCAL_SIZE_KHR, config->local_work_size, "local size"},
        {CL_MUTABLE_DISPATCH_ARGUMENTS_KHR, config->arg_list || config->arg_svm_list, "arguments"},
        {CL_MUTABLE_DISPATCH_EXEC_INFO_KHR, config->exec_info_list, "execution information"},
    };
    for (size_t i = 0; i < JET_COUNT(parts); i++)
        if (parts[i].changes && !(updatable_fields(&command->properties) & parts[i].field))
            return jet_refuse(context, CL_INVALID_OPERATION,
                              "the updatable fields of kernel '%s' do not include its %s", name,
                              parts[i].name);
    return CL_SUCCESS;
}

static cl_int set_arguments(cl_kernel kernel, const cl_mutable_dispatch_config_khr *config)
{
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < config->num_args && error == CL_SUCCESS; i++) {
        const cl_mutable_dispatch_arg_khr *arg = &config->arg_list[i];
        error = jet_api_set_kernel_arg(kernel, arg->arg_index, arg->arg_size, arg->arg_value);
    }
    for (cl_uint i = 0; i < config->num_svm_args && error == CL_SUCCESS; i++) {
        const cl_mutable_dispatch_arg_khr *arg = &config->arg_svm_list[i];
        error = jet_api_set_kernel_arg_svm_pointer(kernel, arg->arg_index, arg->arg_value);
    }
    for (cl_uint i = 0; i < config->num_exec_infos && error == CL_SUCCESS; i++) {
        const cl_mutable_dispatch_exec_info_khr *info = &config->exec_info_list[i];
        error =
            jet_api_set_kernel_exec_info(kernel, info->param_name, info->param_value_size, info->param_value);
    }
    return error;
}

/* A group size that the device chooses always divides the global size. */
static bool has_uniform_groups(cl_mutable_command_khr command, const struct settings *settings)
{
    const uint32_t *required = command->kernel->info->required_group_size;
    for (cl_uint d = 0; d < command->dimensions; d++) {
        size_t local = settings->has_local_size ? settings->local_size[d] : required[d];
        if (local != 0 && settings->global_size[d] % local != 0)
            return false;
    }
    return true;
}

/* Several configurations for one command add up in one draft. Returns NULL without memory. */
static struct draft *find_draft(struct update *update, cl_mutable_command_khr command)
{
    if (command->draft_index < update->count && update->drafts[command->draft_index].command == command)
        return &update->drafts[command->draft_index];

    struct draft *draft = &update->drafts[update->count];
    *draft = (struct draft){command, command->settings};
    if (jet_kernel_clone(command->settings.arguments, &draft->settings.arguments) != CL_SUCCESS)
        return NULL;
    command->draft_index = update->count++;
    return draft;
}

static cl_int apply(struct update *update, cl_command_buffer_update_type_khr type,
                    const cl_mutable_dispatch_config_khr *config)
{
    cl_command_buffer_khr buffer = update->buffer;
    if (type != CL_STRUCTURE_TYPE_MUTABLE_DISPATCH_CONFIG_KHR || !config)
        return jet_refuse(buffer->context, CL_INVALID_VALUE,
                          "a configuration is NULL, or its type %u is unknown", type);
    cl_int error = check_config(buffer, config);
    if (error != CL_SUCCESS)
        return error;

    cl_mutable_command_khr command = config->command;
    struct draft *draft = find_draft(update, command);
    if (!draft)
        return CL_OUT_OF_HOST_MEMORY;
    set_range(&draft->settings,
              &(struct jet_range_request){command->dimensions, config->global_work_offset,
                                          config->global_work_size, config->local_work_size});
    if (has_uniform_groups(command, &draft->settings) != has_uniform_groups(command, &command->settings))
        return jet_refuse(buffer->context, CL_INVALID_OPERATION,
                          "the update changes whether the work-groups of kernel '%s' are uniform",
                          command->kernel->info->name);
    struct jet_range_request range = range_of(&draft->settings, command->dimensions);
    error = jet_check_range(buffer->graph->queue, command->kernel, &range);
    return error == CL_SUCCESS ? set_arguments(draft->settings.arguments, config) : error;
}

static cl_int make_launches(struct update *update)
{
    cl_int error = CL_SUCCESS;
    for (size_t i = 0; i < update->count && error == CL_SUCCESS; i++) {
        const struct draft *draft = &update->drafts[i];
        struct jet_range_request range = range_of(&draft->settings, draft->command->dimensions);
        update->changes[i].node = draft->command->node;
        if (has_all_arguments(draft->settings.arguments))
            error = jet_kernel_event_create(update->buffer->graph->queue, draft->settings.arguments,
                                            CL_COMMAND_NDRANGE_KERNEL, &range, &update->changes[i].command);
    }
    for (size_t i = 0; i < update->count && error != CL_SUCCESS; i++)
        if (update->changes[i].command)
            jet_command_discard(update->changes[i].command);
    return error;
}

/* Under the buffer's lock. */
static cl_int run_update(struct update *update, cl_uint count, const cl_command_buffer_update_type_khr *types,
                         const void **configs)
{
    cl_int error = CL_SUCCESS;
    for (cl_uint i = 0; i < count && error == CL_SUCCESS; i++)
        error = apply(update, types[i], configs[i]);
    if (error == CL_SUCCESS)
        error = make_launches(update);
    if (error == CL_SUCCESS)
        error = jet_graph_replace(update->buffer->graph, update->changes, update->count);

    for (const struct draft *draft = update->drafts; draft < update->drafts + update->count; draft++) {
        struct settings *settings = &draft->command->settings;
        cl_kernel unused = error == CL_SUCCESS ? settings->arguments : draft->settings.arguments;
        if (error == CL_SUCCESS) {
            keep_objects(draft->settings.arguments);
            *settings = draft->settings;
            release_objects(unused);
        }
        jet_kernel_release(unused);
    }
    return error;
}

cl_int jet_api_update_mutable_commands(cl_command_buffer_khr buffer, cl_uint count,
                                       const cl_command_buffer_update_type_khr *types, const void **configs)
{
    if (!jet_object_is(buffer, JET_COMMAND_BUFFER))
        return CL_INVALID_COMMAND_BUFFER_KHR;
    if (jet_command_buffer_state(buffer) == CL_COMMAND_BUFFER_STATE_RECORDING_KHR)
        return jet_refuse(buffer->context, CL_INVALID_OPERATION, "the command buffer has not been finalized");
    if (!is_mutable(buffer))
        return jet_refuse(buffer->context, CL_INVALID_OPERATION,
                          "the command buffer was created without CL_COMMAND_BUFFER_MUTABLE_KHR");
    if ((count == 0) != (types == NULL) || (count == 0) != (configs == NULL))
        return jet_refuse(buffer->context, CL_INVALID_VALUE,
                          "the lists of types and configurations do not match their count of %u", count);
    if (count == 0)
        return CL_SUCCESS;

    struct update update = {buffer, 0, calloc(count, sizeof *update.drafts),
                            calloc(count, sizeof *update.changes)};
    cl_int error = CL_OUT_OF_HOST_MEMORY;
    if (update.drafts && update.changes) {
        jet_long_lock(&buffer->lock);
        error = run_update(&update, count, types, configs);
        jet_long_unlock(&buffer->lock);
    }
    free(update.drafts);
    free(update.changes);
    return error;
}

cl_int jet_api_get_mutable_command_info(cl_mutable_command_khr command, cl_mutable_command_info_khr param,
                                        size_t size, void *value, size_t *size_ret)
{
    if (!jet_object_is(command, JET_MUTABLE_COMMAND))
        return CL_INVALID_MUTABLE_COMMAND_KHR;
    cl_command_buffer_khr buffer = command->buffer;
    jet_long_lock(&buffer->lock);
    struct settings settings = command->settings;
    jet_long_unlock(&buffer->lock);

    struct jet_info_reply reply = {buffer->context, size, value, size_ret};
    size_t range_size = command->dimensions * sizeof(size_t);
    switch (param) {
    case CL_MUTABLE_COMMAND_COMMAND_QUEUE_KHR:
        return JET_REPLY(&reply, cl_command_queue, buffer->graph->queue);
    case CL_MUTABLE_COMMAND_COMMAND_BUFFER_KHR:
        return JET_REPLY(&reply, cl_command_buffer_khr, buffer);
    case CL_MUTABLE_COMMAND_COMMAND_TYPE_KHR:
        return JET_REPLY(&reply, cl_command_type, CL_COMMAND_NDRANGE_KERNEL);
    case CL_MUTABLE_COMMAND_PROPERTIES_ARRAY_KHR:
        return jet_reply_bytes(&reply, command->properties.list, command->properties.list_size);
    case CL_MUTABLE_DISPATCH_KERNEL_KHR:
        return JET_REPLY(&reply, cl_kernel, command->kernel);
    case CL_MUTABLE_DISPATCH_DIMENSIONS_KHR:
        return JET_REPLY(&reply, cl_uint, command->dimensions);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_OFFSET_KHR:
        return jet_reply_bytes(&reply, settings.offset, range_size);
    case CL_MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR:
        return jet_reply_bytes(&reply, settings.global_size, range_size);
    case CL_MUTABLE_DISPATCH_LOCAL_WORK_SIZE_KHR:
        return jet_reply_bytes(&reply, settings.local_size, range_size);
    default:
        return jet_reply_unknown(&reply, param);
    }
}
