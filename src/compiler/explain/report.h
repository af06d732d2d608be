/* The kernel report (docs/reference/kernel-report.md): what the vectorizer chose, and why, by line. */
#pragma once

#include "compiler/kernel/kernel.h"

/* As X(id, its name in JSON, how it reads for people). */
#define JET_PATTERNS(X)                                                                                      \
    X(UNIFORM, "uniform", "one address for all lanes")                                                       \
    X(CONTIGUOUS, "contiguous", "contiguous")                                                                \
    X(INTERLEAVED, "interleaved", "whole vectors, shuffled")                                                 \
    X(COMBINED, "combined", "one operation for all lanes")                                                   \
    X(PERMUTED, "permuted", "a small table, in registers")                                                   \
    X(GATHERED, "gathered", "GATHERED")                                                                      \
    X(SCATTERED, "scattered", "SCATTERED")                                                                   \
    X(SERIAL, "serial", "ONE LANE AT A TIME")                                                                \
    X(DIVERGES, "diverges", "DIVERGES")

#define JET_PATTERN_ID(id, name, text) JET_PATTERN_##id,
enum jet_pattern {
    JET_PATTERNS(JET_PATTERN_ID)
};

struct jet_finding {
    const char *file; /* empty, and `line` 0, where the line is not known */
    unsigned line;
    const char *source;  /* may be empty */
    const char *kind;    /* read, write, atomic, branch, loop or call */
    const char *subject; /* an argument's name, or a kind of memory; empty if there is none */
    bool names_argument;
    enum jet_pattern pattern;
    bool is_tested; /* the pattern is only likely, and is tested each time */
    int64_t stride; /* bytes between lanes, where they are evenly apart but not contiguous; otherwise 0 */
    unsigned count;
    double share;      /* of its region's cost, by estimate: from 0 to 1 */
    double line_share; /* of all the findings at its line */
};

/* The dearest line first, and within a line the dearest finding. */
struct jet_findings {
    struct jet_finding *items;
    size_t count;
};

struct jet_region_report {
    const char *reason;
    struct jet_findings findings;
};

struct jet_report {
    const char *reason;
    /* For a kernel that stays at one lane: what the best choice of lanes would have met. */
    struct jet_findings refused;
    struct jet_map regions; /* from a jet_region to its jet_region_report */
    struct jet_map files;
};

/* These do nothing unless the kernel has a report. A later call replaces what an earlier one said. */
void jet_explain_lanes(struct jet_kernel *kernel, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void jet_explain_refused_lanes(struct jet_kernel *kernel, const struct jet_shapes *shapes);
/* `shapes` may be NULL. */
void jet_explain_region(struct jet_kernel *kernel, const struct jet_region *region,
                        const struct jet_shapes *shapes, const char *reason);

/* heat.c. The first needs each region's `cost`. */
const struct jet_region *jet_hottest_region(const struct jet_kernel *kernel);
/* For one vector, weighted by the loops around it. */
double jet_weighted_cost(const struct jet_shapes *shapes, LLVMValueRef instruction);
/* What lanes lose by waiting for the last to leave the loop. */
double jet_cost_of_waiting(const struct jet_shapes *shapes, int header);

static inline bool jet_on_same_line(const struct jet_finding *a, const struct jet_finding *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

/* print.c: after the vectorize step. JSON is one object on one line. */
void jet_print_report(const struct jet_kernel *kernel, struct jet_bytes *text);
void jet_print_report_json(const struct jet_kernel *kernel, struct jet_bytes *json);
