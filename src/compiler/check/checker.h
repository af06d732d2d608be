/* What the parts of the checking pass share. */
#pragma once

#include "abi/check.h"
#include "compiler/check/checks.h"

/* The calls that places.c leaves, with a suffix for the address space where they take a pointer. */
#define JET_MARK_POINTER "__jet_mark_pointer"     /* pointer (pointer, place) */
#define JET_MARK_NAME "__jet_mark_name"           /* void (pointer, name) */
#define JET_MARK_BARRIER "__jet_mark_barrier"     /* void (place, flags) */
#define JET_MARK_TEXEL "__jet_mark_texel"         /* void (image, place, coordinate count, u, v, w) */
#define JET_MARK_COPY "__jet_mark_copy"           /* void (place) */
#define JET_MARK_SUB_GROUP "__jet_mark_sub_group" /* void (place, a bit for each caller, size) */
#define JET_MARK_DECISION "__jet_mark_decision"   /* void (condition, place), with a suffix for its width */
#define JET_MARK_UNSET "__jet_mark_unset" /* i8 (name, size): each byte of a variable before it is set */
/* On an alloca: the number of its name. */
#define JET_NOTE_NAME "jet.name"

enum {
    /* In place of a name: the checker's own local variables. */
    JET_NAME_OF_CLOCK = -1,
    JET_NAME_OF_ARRIVALS = -2,
    JET_NAME_OF_COPIES = -3,
    /* Further async copies are not counted. */
    JET_MAX_COUNTED_COPIES = 16,
};

/* Where a pointer is within its object, as values that dominate its uses. */
struct jet_bounds {
    LLVMValueRef offset;
    LLVMValueRef size;
    LLVMValueRef writable_size;
    LLVMValueRef object; /* an i32: enum jet_object_number */
};

/* One side of an instruction that touches the program's memory. A copy has two. */
struct jet_checked_access {
    LLVMValueRef instruction;
    unsigned operand; /* the pointer */
    unsigned place;
    enum jet_action action;
    struct jet_bounds bounds;
    LLVMValueRef only_object; /* the parameter, global or alloca that it is sure to be meant for, or NULL */
    bool may_be_guessed;
    bool may_be_local;
    unsigned spaces; /* a bit for the address space of each object that it may be meant for */
    /* The read and the write of `*p += x`. */
    bool starts_update;
    bool ends_update;
};

struct jet_checker {
    struct jet_kernel *kernel;
    struct jet_ir *ir;
    struct jet_values names;     /* metadata strings */
    struct jet_values variables; /* globals that hold a struct jet_variable */
    struct jet_source_place *places;
    unsigned place_count;
    unsigned plane_count;
    /* As in struct jet_check_table. */
    uint8_t *watches;
    unsigned party_size;
    unsigned copy_count;
    bool has_epochs;
    bool hands_off;
    bool follows_local;
    bool shares_by_atomics; /* it may order its accesses with those of other commands */

    struct jet_map bounds; /* by pointer */
    struct jet_checked_access *accesses;
    size_t access_count;
    /* Parameters of the body; 0 where they are not needed. */
    unsigned clock_parameter;
    unsigned arrivals_parameter;
    unsigned copies_parameter;
};

#define JET_CHECKS(c, id) (((c)->kernel->asked.checked & JET_CHECK(id)) != 0)

static inline LLVMValueRef jet_pointer_of(const struct jet_checked_access *access)
{
    return LLVMGetOperand(access->instruction, access->operand);
}

static inline bool jet_writes(const struct jet_checked_access *access)
{
    return access->action == JET_WRITE || access->action == JET_ATOMIC_WRITE;
}

/* shorthands.c */
/* Calls the function of that name, declared if need be to suit the arguments. */
LLVMValueRef jet_build_named_call(struct jet_ir *ir, const char *name, LLVMTypeRef result,
                                  LLVMValueRef *arguments, unsigned count);
/* Calls an import of abi/check.h with these arguments and the global id. */
LLVMValueRef jet_build_report(const struct jet_checker *c, const char *name, LLVMTypeRef result,
                              const LLVMValueRef *arguments, unsigned count);
#define JET_BUILD_REPORT(c, name, result, ...)                                                               \
    jet_build_report(c, name, result, (LLVMValueRef[]){__VA_ARGS__},                                         \
                     sizeof((LLVMValueRef[]){__VA_ARGS__}) / sizeof(LLVMValueRef))
/* These go on in a new block if the condition holds, and otherwise at `after`. */
void jet_skip_unless(struct jet_ir *ir, LLVMValueRef condition, LLVMBasicBlockRef after);
void jet_skip_unless_rare(struct jet_ir *ir, LLVMValueRef condition, LLVMBasicBlockRef after);
/* Branches to the block, and goes on in it. */
void jet_go_on_in(struct jet_ir *ir, LLVMBasicBlockRef block);
/* Whether any element of an i1 or a vector of them is true. */
LLVMValueRef jet_build_any(struct jet_ir *ir, LLVMValueRef conditions);
/* The index of the pointer argument that it is sure to be meant for, or -1. */
int jet_argument_of(const struct jet_checker *c, const struct jet_checked_access *access);
/* Loads a pointer from that offset in the argument's struct jet_reach, at the start of the body. */
LLVMValueRef jet_build_shadow_start(const struct jet_checker *c, int argument, size_t field);
unsigned jet_alignment_of(const struct jet_checked_access *access);
/* The largest of 1, 2 and 4 that its address and length are sure to be multiples of. */
unsigned jet_grain_of(const struct jet_checker *c, const struct jet_checked_access *access);
/* Stores zeros or ones to that many bytes. */
void jet_build_filling(const struct jet_checker *c, LLVMValueRef pointer, LLVMValueRef length,
                       bool with_ones);
LLVMValueRef jet_site_of(const struct jet_checker *c, const struct jet_checked_access *access);
/* The bytes that it touches, as an i64. Emits nothing. */
LLVMValueRef jet_length_of(const struct jet_checker *c, const struct jet_checked_access *access);
/* Loads from the struct jet_checked_launch. */
LLVMValueRef jet_build_launch_field(const struct jet_checker *c, size_t offset);
LLVMValueRef jet_build_linear_local_id(const struct jet_checker *c);
/* Ends the builder's block with a branch on which `rare` is seldom taken. */
void jet_build_rare_branch(struct jet_ir *ir, LLVMValueRef is_usual, LLVMBasicBlockRef usual,
                           LLVMBasicBlockRef rare);
/* The body's calls to a function of that plain name. */
struct jet_values jet_find_calls(const struct jet_checker *c, const char *name);
int64_t jet_constant_operand(LLVMValueRef call, unsigned operand);

/* table.c. `name` is a number in `names`, or negative. Returns the variable's object number. A private one
 * that lives in registers is given by its JET_MARK_UNSET. */
unsigned jet_list_variable(struct jet_checker *c, LLVMValueRef variable, uint64_t size, int64_t name);
void jet_emit_check_table(const struct jet_checker *c);

/* components.c */
void jet_narrow_to_components(struct jet_ir *ir, LLVMValueRef function, bool global_too);

/* accesses.c: lists the accesses, and takes the marks off their pointers. */
void jet_find_accesses(struct jet_checker *c);

/* bounds.c */
void jet_describe_variable(struct jet_checker *c, LLVMValueRef variable, int64_t name);
void jet_find_bounds(struct jet_checker *c, struct jet_checked_access *access);

/* An address that is its object, plus `scale` times an extended `index` of up to 32 bits, plus `rest`. */
struct jet_narrow_address {
    LLVMValueRef index;
    bool is_signed;
    int64_t scale;
    int64_t rest;
};

/* guards.c */
bool jet_is_narrow(const struct jet_checker *c, const struct jet_checked_access *access,
                   struct jet_narrow_address *narrow);
void jet_guard_access(const struct jet_checker *c, const struct jet_checked_access *access);
void jet_guard_texel(const struct jet_checker *c, LLVMValueRef mark);

/* group.c */
void jet_record_arrivals(struct jet_checker *c);
void jet_check_sub_groups(const struct jet_checker *c);
/* Removes the marks of barriers. */
void jet_wind_clock(struct jet_checker *c);

/* intervals.c: for each access, a bit for each action that another work-item could race it with. */
unsigned *jet_find_rivals(const struct jet_checker *c);
/* races.c */
void jet_watch_local_memory(struct jet_checker *c);

/* misuse.c: misaligned accesses and reads of write-only buffers; and the footprints that the host wants. */
void jet_check_use(const struct jet_checker *c, const struct jet_checked_access *access);
void jet_note_footprint(const struct jet_checker *c, const struct jet_checked_access *access);

/* global_rivals.c: needs the bounds, and the accesses still unguarded. */
void jet_plan_global_watch(struct jet_checker *c);
/* global_races.c */
void jet_watch_global_access(const struct jet_checker *c, const struct jet_checked_access *access);

/* unset_marks.c, for portable IR. */
void jet_mark_unset_variables(struct jet_checker *c, LLVMValueRef function);
void jet_mark_decision(struct jet_ir *ir, LLVMValueRef branch, LLVMValueRef place);
/* unset.c: also removes those marks. */
void jet_follow_unset_values(struct jet_checker *c);
