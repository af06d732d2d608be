/* What the parts of the generator share. Each function returns OpenCL C; statements end in a newline. */
#pragma once

#include "case.h"
#include "text.h"

enum {
    MAX_ATOMS = 32,
    MAX_VARIABLES = 40,
    MAX_TARGETS = 32,
    TABLE_COUNT = 2,
    COUNTER_COUNT = 16,
    DEFAULT_SUB_GROUP_SIZE = 16,
    MAX_SMALL = 5,   /* of the argument `small` */
    MAX_LENGTH = 24, /* of the argument `len` */
};

#define EACH_LAUNCH(l) for (unsigned l = 0; l < LAUNCH_COUNT; l++)

/* Each kernel has a few of these, so that each is dense where it occurs, and does not hide the others. */
enum feature {
    SIGNED_OVERFLOW,
    UNSET_VALUES,
    WILD_CASTS,
    EARLY_RETURNS,
    SKIPPED_BARRIERS,
    STRAY_READS,
    MISALIGNED_WORDS,
    POINTER_DIFFERENCES,
    RELAXED_MATH, /* the only floating-point code is then that of volatile_steps() */
    WAITING,
    KEPT_POINTERS,
    OWN_OVERLOADS,
    LONG_LONG,
    SUB_GROUPS,
    IMAGES,
    FEATURE_COUNT
};

/* An integer expression with its bounds in each launch. An atom is a named one that is never negative. */
struct bounded {
    const char *text;
    bool uniform;
    int64_t low[LAUNCH_COUNT];
    int64_t high[LAUNCH_COUNT];
};

enum role {
    PRIVATE,
    INPUT,  /* nobody writes it */
    OUTPUT, /* global, and each work-item owns `length` elements */
    TILE,   /* the same, in local memory */
};

enum order {
    ASCENDING,
    DESCENDING,
    ROTATED
};

struct variable {
    const char *name;
    struct type type;
    enum role role;
    const char *space;
    unsigned length; /* 0 unless it is an array */
    bool uniform;    /* the same in the whole group */
    bool read_only;
    bool in_union;
    bool may_be_shared; /* it is reached through a pointer that may lead to an output or a tile */
    bool is_pointee;    /* its name is that of a pointer, with [0] after it */
    /* Where a work-item's own elements are. */
    enum order order;
    bool planar;
    unsigned gap;
    struct argument *buffer; /* twins have the same */
};

struct target {
    const char *jump;
    bool synchronous; /* it passes over barriers, so the whole group has to take it */
};

enum {
    RETURN_TARGET,
    BREAK_TARGET,
    CONTINUE_TARGET,
    FIRST_LABEL_TARGET
};

/* What holds at the point that is being written. A construct saves it, changes it and puts it back. */
struct scope {
    struct bounded atoms[MAX_ATOMS];
    unsigned atom_count;
    struct variable variables[MAX_VARIABLES];
    unsigned variable_count;
    struct target targets[MAX_TARGETS];
    unsigned target_count;
    bool converged;    /* the whole group gets here together, and barriers may follow */
    bool is_partial;   /* but for some that skip this code, barriers and all */
    bool others_go_on; /* and do not wait right after it, so nothing can be shared here */
    unsigned repeats;  /* how often a work-item may get here */
    /* Between two barriers, a buffer or tile may belong to the whole group: to read, or for one atomic. */
    const struct argument *shared;
    const char *shared_atomic;
};

struct definition {
    const char *name;
    const char *source;
};

/* The array tableN at program scope. The pointer cursorN leads to its element `place`. */
struct table {
    struct type type;
    unsigned length;
    unsigned place;
};

struct generator {
    struct test_case *test;
    struct scope scope;
    bool uniform;       /* expressions must be the same in the whole group */
    bool uses_groups;   /* local ids and sizes */
    bool uses_barriers; /* and local memory */
    bool is_modern;     /* OpenCL C 3.0 */
    bool is_relative;   /* x, y and z count from the global offset, which may then be huge */
    const char *counter_atomic;
    bool has_callee;
    bool callee_has_barriers;
    struct type callee_type;
    unsigned name_count;
    bool features[FEATURE_COUNT];
    const struct lock_kind *lock_kind;
    bool has_c11_atomics;
    const struct builtin *overloaded;
    struct type overload_type;
    unsigned overload_operand_count;
    struct table tables[TABLE_COUNT];
    const char *preparation;
    struct definition definitions[MAX_NODES];
    unsigned definition_count;
};

extern struct generator gen;

static inline bool uses(enum feature feature)
{
    return gen.features[feature];
}

/* launches.c */
void choose_launches(void);
/* Adds the numbers that every kernel takes, and the atoms for them and for the ids. */
void add_numbers_and_ids(void);
const char *declare_ids(const char *body);
struct argument *add_argument(const char *declaration, const char *name, enum argument_kind kind,
                              struct type type);
struct argument *find_argument(const char *name);

/* indices.c */
struct bounded bounded_by(const char *name, bool uniform, int64_t low, int64_t high);
void add_atom(struct bounded atom);
struct bounded *random_atom(void);
/* A sum of terms in ids, counters and arguments. Its value may be negative, even if the type wraps it. */
struct bounded linear_sum(const char *type, unsigned depth);
/* An index of the input, which grows to hold `span` elements from there. */
const char *input_index(const struct variable *input, unsigned span, unsigned depth);
const char *index_below(unsigned limit, unsigned depth);
const char *index_forced_below(const char *limit, unsigned depth);
/* A condition on atoms. It narrows their bounds in the scope to where it holds. */
const char *guard(void);

/* places.c */
struct place {
    const char *text;
    struct type type;
};

typedef bool (*variable_filter)(const struct variable *variable);
void add_variable(struct variable variable);
/* May be NULL. */
const struct variable *random_variable(variable_filter accepts);
bool is_readable(const struct variable *variable);
bool is_writable(const struct variable *variable);
bool is_shared(const struct variable *variable);
/* How many elements of an input, or of a shared tile, there are. */
const char *element_count(const struct variable *variable);
const char *owned_element(const struct variable *variable, const char *owner, const char *index);
/* The first of `span` elements that the work-item may use. */
const char *element(const struct variable *variable, unsigned span, unsigned depth);
/* An element, or a field of one. */
struct place place_in(const struct variable *variable, unsigned depth);
struct place random_read(unsigned depth);
const char *assignment(unsigned depth);
const char *assign(struct place place, unsigned depth);
/* Stores a value in some private variable. */
const char *keep(const char *value, struct type type);
const char *row_update(unsigned depth);
const char *record_copy(unsigned depth);

/* expressions.c */
const char *expression(struct type type, unsigned depth);
/* The same, within the bounds of what may be stored. */
const char *storable(struct type type, unsigned depth);
const char *condition(unsigned depth);

/* statements.c */
const char *statement(unsigned depth);
const char *statements(unsigned count, unsigned depth);
/* A few statements that lie inside one of this depth. */
const char *block(unsigned depth);
const char *new_name(const char *stem);

/* control.c */
void forbid_jumps(void);
const char *branch(unsigned depth);
const char *guarded_block(unsigned depth);
const char *jump(unsigned depth);
const char *selection(unsigned depth);
const char *loop(unsigned depth);
const char *tangle(unsigned depth);

/* sharing.c: each returns NULL where it is not allowed. */
bool can_use_collectives(void);
const char *plain_barrier(unsigned depth);
const char *skipped_barriers(unsigned depth);
const char *early_return(unsigned depth);
const char *exchange(unsigned depth);
const char *reduction(unsigned depth);
const char *collective(unsigned depth);
const char *atomic_update(unsigned depth);
const char *random_atomic(void);

/* From here on, a statement or an expression of a feature that the kernel lacks is NULL. */

/* dialect.c */
const char *overflowing_hash(unsigned depth);
const char *use_of_overflow(struct type type, unsigned depth);
const char *overshooting_cast(struct type type, unsigned depth);
const char *unset_variable(unsigned depth);
const char *stray_read(unsigned depth);
struct place misaligned_word(const struct variable *array, unsigned depth);
const char *misaligned_access(unsigned depth);
/* The same element, sometimes through a pointer that starts in another buffer. */
const char *by_way_of_other_buffer(const struct variable *variable, const char *element);

/* floating.c */
const char *volatile_steps(unsigned depth);
const char *long_long_math(struct type type, unsigned depth);

/* definitions.c */
void add_definition(const char *name, const char *source);
/* Those that the code needs. */
const char *definitions_for(const char *code);
const char *random_linkage(void);
void add_overload(void);
const char *overloaded_call(struct type type, unsigned depth);
void add_tables(void);
const char *use_of_cursor(struct type type, unsigned depth);

/* waiting.c */
void add_locks(void);
const char *locked_draw(unsigned depth);
const char *relay(void);

/* sub_groups.c */
const char *sub_group_function(unsigned depth);

/* images.c */
void add_images(void);
const char *image_read(struct type type, unsigned depth);
const char *image_write(unsigned depth);

/* functions.c */
const char *callee_body(void);
const char *kernel_body(const char *callee);
