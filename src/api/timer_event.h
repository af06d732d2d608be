/* What timer events and queue timers share. */
#pragma once

#include <jetcl/timer.h>

/* The time between two valid events, in units of `unit_ns` nanoseconds, or the reason that there is none. */
cl_int jet_measure_between(cl_timer_event_jetcl start, cl_timer_event_jetcl stop, double unit_ns,
                           cl_double *result);
