/* What the parts of the checking pass share. */
#pragma once

#include "abi/check.h"
#include "compiler/check/checks.h"

/* The calls that places.c leaves, with a suffix for the address space where they take a pointer. */
#define JET_MARK_POINTER "__jet_mark_pointer" /* pointer (pointer, place) */
#define JET_MARK_NAME "__jet_mark_name"       /* void (pointer, name) */
#define JET_MARK_BARRIER "__jet_mark_barrier" /* void (place, flags) */
#define JET_MARK_TEXEL "__jet_mark_texel"     /* void (image, place, coordinate count, u, v, w) */
/* On an alloca: the number of its name. */
#define JET_NOTE_NAME "jet.name"

enum {
    JET_LOCAL_FENCE = 1, /* CLK_LOCAL_MEM_FENCE */
    /* In place of a name: the checker's own local variables. */
    JET_NAME_OF_CLOCK = -1,
    JET_NAME_OF_ARRIVALS = -2,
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
};

struct jet_checker {
    struct jet_kernel *kernel;
    struct jet_ir *ir;
    struct jet_values names;     /* metadata strings */
    struct jet_values variables; /* globals that hold a struct jet_variable */
    struct jet_source_place *places;
    unsigned place_count;
    unsigned plane_count;

    struct jet_map bounds; /* by pointer */
    struct jet_checked_access *accesses;
    size_t access_count;
    /* Parameters of the body; 0 where they are not needed. */
    unsigned clock_parameter;
    unsigned arrivals_parameter;
};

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
                              const LLVMValueRef arguments[5]);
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

/* table.c. `name` is a number in `names`, or negative. Returns the variable's object number. */
unsigned jet_list_variable(struct jet_checker *c, LLVMValueRef variable, uint64_t size, int64_t name);
void jet_emit_check_table(const struct jet_checker *c);

/* components.c */
void jet_narrow_to_components(struct jet_ir *ir, LLVMValueRef function);

/* accesses.c: lists the accesses, and takes the marks off their pointers. */
void jet_find_accesses(struct jet_checker *c);

/* bounds.c */
void jet_describe_variable(struct jet_checker *c, LLVMValueRef variable, int64_t name);
void jet_find_bounds(struct jet_checker *c, struct jet_checked_access *access);

/* guards.c */
void jet_guard_access(const struct jet_checker *c, const struct jet_checked_access *access);
void jet_guard_texel(const struct jet_checker *c, LLVMValueRef mark);

/* group.c */
void jet_record_arrivals(struct jet_checker *c);
/* Removes the marks of barriers. */
void jet_wind_clock(struct jet_checker *c);

/* intervals.c: for each access, a bit for each action that another work-item could race it with. */
unsigned *jet_find_rivals(const struct jet_checker *c);
/* races.c */
void jet_watch_local_memory(struct jet_checker *c);
