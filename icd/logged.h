/*
 * Under JETCL_LOG, the loader gets wrappers in place of the API's functions, so the others pay nothing.
 * Every parameter of the API is an integer or a pointer, and none has more than 16. So one signature serves
 * for all: it passes on some words that mean nothing, and that the function does not read.
 */
#pragma once

#include "core/log.h"

#include <stdint.h>

#define JET_WORDS(prefix)                                                                                    \
    prefix a, prefix b, prefix c, prefix d, prefix e, prefix f, prefix g, prefix h, prefix i, prefix j,      \
        prefix k, prefix l, prefix m, prefix n, prefix o, prefix p

/* A function that returns an object gives its error to jet_log_error. */
#define JET_DEFINE_LOGGED(api_name, function)                                                                \
    __attribute__((cold)) static uintptr_t logged_##api_name(JET_WORDS(uintptr_t))                           \
    {                                                                                                        \
        void (*volatile real)(void) = (void (*)(void))jet_api_##function;                                    \
        struct jet_logged_call call = {.name = #api_name};                                                   \
        jet_log_enter(&call);                                                                                \
        uintptr_t result = ((uintptr_t (*)(JET_WORDS(uintptr_t)))real)(JET_WORDS());                         \
        if (__builtin_types_compatible_p(__typeof__(jet_api_##function), cl_int()))                          \
            call.error = (cl_int)result;                                                                     \
        jet_log_leave(&call);                                                                                \
        return result;                                                                                       \
    }
