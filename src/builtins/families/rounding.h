/*
 * Directed rounding without touching the processor's rounding mode: round to nearest, see on which side of
 * the exact value that fell, and step to the neighbouring number if it is the wrong one.
 *
 * `bits` are the nearest number's, as signed integers. `above` and `below` are comparison results of the same
 * type. Numbers of one sign are ordered as their bits are, from zero through the denormals to infinity.
 */
#pragma once

#include "template/types.h"

enum rounding {
    TO_NEAREST,
    TOWARD_ZERO,
    UPWARD,
    DOWNWARD
};

/* Passes each suffix of a builtin's name, with the rounding that it asks for, to DEFINE. */
#define EACH_ROUNDING(DEFINE, unsuffixed, ...)                                                               \
    DEFINE(, unsuffixed, __VA_ARGS__)                                                                        \
    DEFINE(_rte, TO_NEAREST, __VA_ARGS__)                                                                    \
    DEFINE(_rtz, TOWARD_ZERO, __VA_ARGS__)                                                                   \
    DEFINE(_rtp, UPWARD, __VA_ARGS__)                                                                        \
    DEFINE(_rtn, DOWNWARD, __VA_ARGS__)

#define TEMPLATE "../rounding.inc"
#define ELEMENT short
#include "template/each_length.h"
#define ELEMENT int
#include "template/each_length.h"
#define ELEMENT long
#include "template/each_length.h"
#undef TEMPLATE
