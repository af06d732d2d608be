/* Frees SVM in its turn. */
#pragma once

#include "core/queue.h"

typedef void(CL_CALLBACK *jet_svm_free_fn)(cl_command_queue queue, cl_uint count, void *pointers[],
                                           void *user_data);

/* Copies the list. Without a `function`, the pointers are freed as by clSVMFree. */
cl_int jet_enqueue_svm_free(cl_command_queue queue, cl_uint count, void *const *pointers,
                            jet_svm_free_fn function, void *user_data, const struct jet_enqueue *how);
