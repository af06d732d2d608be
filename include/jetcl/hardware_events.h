/*
 * cl_jetcl_hardware_events 1.0.0: what a kernel's code can cause, as a set of events.
 * An event keeps its number. Later versions add events at the end, so a set may hold some that have no name
 * here.
 */
#ifndef JETCL_HARDWARE_EVENTS_H
#define JETCL_HARDWARE_EVENTS_H

#include <CL/cl.h>

#define cl_jetcl_hardware_events 1
#define CL_JETCL_HARDWARE_EVENTS_EXTENSION_NAME "cl_jetcl_hardware_events"
/* 1.0.0, as CL_MAKE_VERSION packs it. */
#define CL_JETCL_HARDWARE_EVENTS_EXTENSION_VERSION (1 << 22)

/* Both give a cl_hardware_event_set_jetcl. */
#define CL_KERNEL_HARDWARE_EVENTS_JETCL 0x4A434800     /* clGetKernelWorkGroupInfo */
#define CL_KERNEL_ARG_HARDWARE_EVENTS_JETCL 0x4A434801 /* clGetKernelArgInfo */

#define CL_HARDWARE_EVENTS_JETCL(X)                                                                          \
    X(GLOBAL_READ, "global-read")                                                                            \
    X(GLOBAL_WRITE, "global-write")                                                                          \
    X(LOCAL_READ, "local-read")                                                                              \
    X(LOCAL_WRITE, "local-write")                                                                            \
    X(CONSTANT_READ, "constant-read")                                                                        \
    X(CONSTANT_WRITE, "constant-write")                                                                      \
    X(PRIVATE_READ, "private-read")                                                                          \
    X(PRIVATE_WRITE, "private-write")                                                                        \
    X(GATHER, "gather")                                                                                      \
    X(SCATTER, "scatter")                                                                                    \
    X(ATOMIC, "atomic")                                                                                      \
    X(IMAGE_READ, "image-read")                                                                              \
    X(IMAGE_WRITE, "image-write")                                                                            \
    X(BARRIER, "barrier")                                                                                    \
    X(PRINTF, "printf")

#define CL_HARDWARE_EVENT_ID_JETCL(id, name) CL_HARDWARE_EVENT_##id##_JETCL,
#define CL_HARDWARE_EVENT_NAME_JETCL(id, name) name,

typedef enum cl_hardware_event_jetcl {
    CL_HARDWARE_EVENTS_JETCL(CL_HARDWARE_EVENT_ID_JETCL) CL_HARDWARE_EVENT_COUNT_JETCL
} cl_hardware_event_jetcl;

/* Bit n stands for event n. The empty set is 0. */
typedef cl_bitfield cl_hardware_event_set_jetcl;

/* The set of one event: CL_HARDWARE_EVENT_SET_JETCL(GATHER). */
#define CL_HARDWARE_EVENT_SET_JETCL(id) ((cl_hardware_event_set_jetcl)1 << CL_HARDWARE_EVENT_##id##_JETCL)

/* NULL if there is no such event. */
static inline const char *clHardwareEventNameJETCL(cl_hardware_event_jetcl event)
{
    static const char *const names[] = {CL_HARDWARE_EVENTS_JETCL(CL_HARDWARE_EVENT_NAME_JETCL)};
    return (unsigned)event < CL_HARDWARE_EVENT_COUNT_JETCL ? names[event] : NULL;
}

static inline cl_hardware_event_set_jetcl clHardwareEventUnionJETCL(cl_hardware_event_set_jetcl a,
                                                                    cl_hardware_event_set_jetcl b)
{
    return a | b;
}

static inline cl_hardware_event_set_jetcl clHardwareEventIntersectionJETCL(cl_hardware_event_set_jetcl a,
                                                                           cl_hardware_event_set_jetcl b)
{
    return a & b;
}

static inline cl_bool clHasHardwareEventJETCL(cl_hardware_event_set_jetcl set, cl_hardware_event_jetcl event)
{
    return (cl_bool)(set >> event & 1);
}

/* The set's first event from number `first` on, or CL_HARDWARE_EVENT_COUNT_JETCL. */
static inline cl_hardware_event_jetcl clNextHardwareEventJETCL(cl_hardware_event_set_jetcl set,
                                                               unsigned first)
{
    while (first < CL_HARDWARE_EVENT_COUNT_JETCL && !(set >> first & 1))
        first++;
    return first < CL_HARDWARE_EVENT_COUNT_JETCL ? (cl_hardware_event_jetcl)first
                                                 : CL_HARDWARE_EVENT_COUNT_JETCL;
}

/* A loop over the set, which declares the variable `event`. */
#define CL_EACH_HARDWARE_EVENT_JETCL(event, set)                                                             \
    for (cl_hardware_event_jetcl event = clNextHardwareEventJETCL(set, 0);                                   \
         (event) < CL_HARDWARE_EVENT_COUNT_JETCL; (event) = clNextHardwareEventJETCL(set, (event) + 1))

#endif
