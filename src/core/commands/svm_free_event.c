#include "core/commands/svm_free_event.h"

#include "core/svm.h"

struct svm_free_event {
    struct _cl_event base;
    jet_svm_free_fn function;
    void *user_data;
    cl_uint count;
    void *pointers[];
};

static cl_int run_svm_free(cl_event event, size_t first, size_t count)
{
    (void)first;
    (void)count;
    struct svm_free_event *command = (struct svm_free_event *)event;
    if (command->function)
        command->function(event->queue, command->count, command->pointers, command->user_data);
    else
        for (cl_uint i = 0; i < command->count; i++)
            jet_svm_free(event->context, command->pointers[i]);
    return CL_SUCCESS;
}

cl_int jet_enqueue_svm_free(cl_command_queue queue, cl_uint count, void *const *pointers,
                            jet_svm_free_fn function, void *user_data, const struct jet_enqueue *how)
{
    static const struct jet_event_ops ops = {.run = run_svm_free};
    struct svm_free_event *command =
        jet_command_create(sizeof *command + count * sizeof(void *), &ops, queue, CL_COMMAND_SVM_FREE);
    if (!command)
        return CL_OUT_OF_HOST_MEMORY;
    command->base.units = 1;
    command->function = function;
    command->user_data = user_data;
    command->count = count;
    for (cl_uint i = 0; i < count; i++)
        command->pointers[i] = pointers[i];
    return jet_queue_enqueue(&command->base, how);
}
