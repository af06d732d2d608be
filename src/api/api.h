/* What the entry points share. Each validates its arguments, then delegates to the core. */
#pragma once

#include "api/entry_points.h"
#include "api/extension_functions.h"
#include "core/context.h"
#include "core/log.h"
#include "support/arith.h"

/* The end of a call that returns an object: `object` on success, otherwise NULL. */
static inline void *jet_result(void *object, cl_int error, cl_int *errcode_ret)
{
    if (errcode_ret)
        *errcode_ret = error;
    if (error != CL_SUCCESS)
        jet_log_error(error);
    return error == CL_SUCCESS ? jet_hand_over(object) : NULL;
}

static inline void *jet_failure(cl_int error, cl_int *errcode_ret)
{
    return jet_result(NULL, error, errcode_ret);
}

/* The same, for an object whose creation can only fail for want of memory. */
static inline void *jet_allocated(void *object, cl_int *errcode_ret)
{
    return jet_result(object, object ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY, errcode_ret);
}

/* The body of a clRetain call. */
static inline cl_int jet_retain_checked(void *handle, enum jet_object_kind kind, cl_int error_if_invalid)
{
    if (!jet_object_is(handle, kind))
        return error_if_invalid;
    jet_retain(handle);
    JET_IF_CHECKING(jet_note_retained(handle));
    return CL_SUCCESS;
}

static inline cl_uint jet_reference_count(void *handle)
{
    return atomic_load(&((struct jet_object *)handle)->references);
}
