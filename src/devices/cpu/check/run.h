/* One thread's run of some tiles of a checked launch. */
#pragma once

#include "devices/cpu/check/checked.h"

#include <setjmp.h>

enum jet_span_kind {
    JET_NO_OBJECT,
    JET_NULL_POINTER,
    JET_UNSET_POINTER,
    JET_BUFFER_SPAN,
    JET_SUB_BUFFER_SPAN,
    JET_ALLOCATION_SPAN, /* SVM or USM */
    JET_HOST_MEMORY,     /* all that the process has mapped around some address */
    JET_FREED_SPAN,
    JET_LOCAL_BLOCK,
    JET_VALUE_SPAN,
    JET_VARIABLE_SPAN,
    JET_PRIVATE_MEMORY, /* all of the thread's */
};

/* Something that a pointer can point into. */
struct jet_span {
    enum jet_span_kind kind;
    uintptr_t start; /* 0 for a private variable or a value */
    size_t size;
    bool is_read_only;
    const char *argument; /* the name of the one that points into it, or NULL */
    const struct jet_variable *variable;
};

enum {
    JET_REMEMBERED_SPANS = 8,
    JET_REMEMBERED_FAULTS = 16,
};

enum jet_verdict {
    JET_NO_VERDICT,
    JET_SUPPRESSED_FAULT,
    JET_KNOWN_FAULT,
    JET_NEW_FAULT,
};

struct jet_fault {
    enum jet_check_kind kind;
    uint32_t places[2]; /* in ascending order */
    enum jet_verdict verdict;
};

struct jet_checked_run {
    const struct jet_kernel_event *launch;
    const struct jet_checked_code *code;
    struct jet_checked_launch *call;
    struct jet_span *arguments;
    /* The allocations and mappings that were found last. */
    struct jet_span remembered[JET_REMEMBERED_SPANS];
    unsigned remembered_count;
    uintptr_t last_set;                 /* the allocation that was last taken for set */
    struct jet_launch_shadows *shadows; /* may be NULL */
    uint32_t global_epoch;
    struct jet_fault recent_faults[JET_REMEMBERED_FAULTS];
    bool has_faults;
    size_t fault_count;
    jmp_buf abandon;
};

/* run.c: that of the calling thread. */
struct jet_checked_run *jet_current_run(void);
/* Counts a fault, as `weight` if it was slow to find. Does not return if there have been too many. */
void jet_count_fault(struct jet_checked_run *run, size_t weight);
void jet_clear_shadows(const struct jet_checked_run *run);

/* shadows.c: the first fills in the run's arguments and the shadows of its extents. */
void jet_join_shadows(struct jet_checked_run *run, size_t units);
void jet_leave_shadows(struct jet_checked_run *run, size_t units);

/* unset.c */
void jet_unset_local_memory(const struct jet_checked_run *run);

/* spans.c */
struct jet_span jet_span_of_argument(struct jet_checked_run *run, uint32_t index);
struct jet_span jet_span_of_object(const struct jet_checked_run *run, uint32_t object);
/* One that the kernel or the context knows, and that holds all these bytes. */
bool jet_find_known_span(struct jet_checked_run *run, uintptr_t address, size_t length, bool writes,
                         struct jet_span *span);
bool jet_find_freed_span(uintptr_t address, struct jet_span *span);
bool jet_find_host_span(struct jet_checked_run *run, uintptr_t address, struct jet_span *span);

static inline bool jet_span_holds(const struct jet_span *span, uintptr_t address, size_t length)
{
    return address - span->start <= span->size && length <= span->size - (address - span->start);
}

/* mappings.c: false if nothing that can be read is mapped there. */
bool jet_find_mapping(uintptr_t address, struct jet_span *span);
