#include "api/info.h"

#include "core/context.h"

#include <string.h>

cl_int jet_reply_size(const struct jet_info_reply *reply, size_t size)
{
    if (reply->value && reply->capacity < size)
        return jet_refuse(reply->context, CL_INVALID_VALUE,
                          "the answer takes %zu bytes, but there is room for %zu", size, reply->capacity);
    if (reply->size_ret)
        *reply->size_ret = size;
    return CL_SUCCESS;
}

cl_int jet_reply_bytes(const struct jet_info_reply *reply, const void *data, size_t size)
{
    cl_int error = jet_reply_size(reply, size);
    if (error == CL_SUCCESS && reply->value && size > 0)
        memcpy(reply->value, data, size);
    return error;
}

cl_int jet_reply_string(const struct jet_info_reply *reply, const char *text)
{
    return jet_reply_bytes(reply, text, strlen(text) + 1);
}

cl_int jet_reply_unknown(const struct jet_info_reply *reply, cl_uint param)
{
    return jet_refuse(reply->context, CL_INVALID_VALUE, "%#x is not a query for this kind of object", param);
}

cl_int jet_info_lookup(const struct jet_info_reply *reply, cl_uint param, const void *object,
                       const struct jet_info_field *fields, size_t field_count)
{
    const char *bytes = object;
    for (const struct jet_info_field *field = fields; field < fields + field_count; field++) {
        if (field->param != param)
            continue;
        const void *member = bytes + field->offset;
        if (field->form == JET_FIELD_VALUE)
            return jet_reply_bytes(reply, member, field->size);
        const char *pointer;
        memcpy((void *)&pointer, member, sizeof pointer);
        if (field->form == JET_FIELD_STRING)
            return jet_reply_string(reply, pointer);
        return jet_reply_bytes(reply, pointer, *(const size_t *)(bytes + field->size));
    }
    return jet_reply_unknown(reply, param);
}
