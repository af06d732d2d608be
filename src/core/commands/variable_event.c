#include "core/commands/variable_event.h"

#include "core/context.h"

#include <jetcl/global_variables.h>
#include <string.h>

struct variable_event {
    struct _cl_event base;
    cl_program program;
    void *target;
    const void *source;
    size_t size;
};

/* As a kernel object does, this keeps the program from being built again. NULL if it is not built. */
static struct jet_device_program *hold(cl_program program, cl_device_id device)
{
    jet_retain(program);
    jet_lock(&program->lock);
    const struct jet_build *build = jet_program_find_build(program, device);
    struct jet_device_program *executable =
        build && !jet_program_is_building(program) ? build->executable : NULL;
    program->kernel_count++;
    jet_unlock(&program->lock);
    return executable;
}

static void let_go(cl_program program)
{
    jet_lock(&program->lock);
    program->kernel_count--;
    jet_unlock(&program->lock);
    jet_program_release(program);
}

static cl_int run_transfer(cl_event event, size_t first, size_t count)
{
    (void)first, (void)count;
    const struct variable_event *command = (struct variable_event *)event;
    memmove(command->target, command->source, command->size);
    return CL_SUCCESS;
}

static void finish_transfer(cl_event event)
{
    let_go(((struct variable_event *)event)->program);
}

static cl_int find_place(cl_command_queue queue, struct jet_device_program *executable,
                         const struct jet_variable_transfer *transfer, char **place)
{
    cl_context context = queue->context;
    if (!executable)
        return jet_refuse(context, CL_INVALID_PROGRAM_EXECUTABLE,
                          "the program was not built for the queue's device");
    struct jet_bytes log = {0};
    const struct jet_host_variable *variable = queue->device->ops->list_variables(executable, &log);
    if (!variable)
        jet_refuse(context, CL_OUT_OF_RESOURCES, "cannot make the program's variables: %s",
                   jet_bytes_text(&log));
    jet_bytes_free(&log);
    if (!variable)
        return CL_OUT_OF_RESOURCES;

    while (variable->name && strcmp(variable->name, transfer->name) != 0)
        variable++;
    if (!variable->name)
        return jet_refuse(context, CL_INVALID_ARG_VALUE, "the program has no variable '%s'", transfer->name);
    if (variable->access != JET_HOST_READS_AND_WRITES &&
        variable->access != (transfer->writes ? JET_HOST_WRITES : JET_HOST_READS))
        return jet_refuse(context, CL_INVALID_OPERATION, "the host may not %s variable '%s'",
                          transfer->writes ? "write" : "read", transfer->name);
    if (transfer->offset > variable->size || transfer->size > variable->size - transfer->offset)
        return jet_refuse(context, CL_INVALID_VALUE, "%zu bytes at %zu go past the %zu of variable '%s'",
                          transfer->size, transfer->offset, (size_t)variable->size, transfer->name);
    *place = variable->address + transfer->offset;
    return CL_SUCCESS;
}

cl_int jet_enqueue_variable_transfer(cl_command_queue queue, const struct jet_variable_transfer *transfer,
                                     const struct jet_enqueue *how)
{
    static const struct jet_event_ops ops = {.run = run_transfer, .finish = finish_transfer};
    cl_command_type type =
        transfer->writes ? CL_COMMAND_WRITE_GLOBAL_VARIABLE_INTEL : CL_COMMAND_READ_GLOBAL_VARIABLE_INTEL;
    char *place = NULL;
    cl_int error = find_place(queue, hold(transfer->program, queue->device), transfer, &place);
    struct variable_event *command = error ? NULL : jet_command_create(sizeof *command, &ops, queue, type);
    if (!command) {
        let_go(transfer->program);
        return error ? error : CL_OUT_OF_HOST_MEMORY;
    }
    command->program = transfer->program;
    command->target = transfer->writes ? place : transfer->host;
    command->source = transfer->writes ? transfer->host : place;
    command->size = transfer->size;
    command->base.units = 1;
    command->base.brief = transfer->size <= JET_BRIEF_BYTES;
    return jet_queue_enqueue(&command->base, how);
}
