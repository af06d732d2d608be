/* Answering a clGet*Info call. */
#pragma once

#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>

struct jet_info_reply {
    cl_context context; /* hears why a query is refused; may be NULL */
    size_t capacity;
    void *value;
    size_t *size_ret;
};

/* Applies the rules for short buffers to an answer of `size` bytes, which the caller then writes. */
cl_int jet_reply_size(const struct jet_info_reply *reply, size_t size);
cl_int jet_reply_bytes(const struct jet_info_reply *reply, const void *data, size_t size);
cl_int jet_reply_string(const struct jet_info_reply *reply, const char *text);
#define JET_REPLY(reply, type, value) jet_reply_bytes(reply, (const void *)(type[]){value}, sizeof(type))
/* Gives CL_INVALID_VALUE. */
cl_int jet_reply_unknown(const struct jet_info_reply *reply, cl_uint param);

/* A query whose answer lies in a struct. */
struct jet_info_field {
    cl_uint param;
    enum {
        JET_FIELD_VALUE,
        JET_FIELD_STRING,
        JET_FIELD_LIST,
    } form;
    unsigned offset;
    unsigned size; /* for a list, the offset of its size */
};

/* The member's type fixes the answer's size. */
#define JET_INFO_VALUE(param, type, member)                                                                  \
    {param, JET_FIELD_VALUE, offsetof(type, member), sizeof(__typeof__(((type *)0)->member))}
/* The member points to a string. */
#define JET_INFO_STRING(param, type, member) {param, JET_FIELD_STRING, offsetof(type, member), 0}
/* The member points to as many bytes as the size_t `size_member` says. */
#define JET_INFO_LIST(param, type, member, size_member)                                                      \
    {param, JET_FIELD_LIST, offsetof(type, member), offsetof(type, size_member)}

cl_int jet_info_lookup(const struct jet_info_reply *reply, cl_uint param, const void *object,
                       const struct jet_info_field *fields, size_t field_count);
