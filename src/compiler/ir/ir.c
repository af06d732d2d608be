#include "compiler/ir/ir.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <stdalign.h>
#include <stdlib.h>
#include <string.h>

enum {
    ALLOCATION_SIZE = 64 << 10,
};

struct jet_ir_allocation {
    struct jet_ir_allocation *older;
    size_t left;
    alignas(16) char bytes[];
};

struct jet_map_entry {
    const void *key;
    const void *value;
};

void jet_ir_init(struct jet_ir *ir, LLVMModuleRef module, const struct jet_target *target)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    *ir = (struct jet_ir){
        .context = context,
        .module = module,
        .builder = LLVMCreateBuilderInContext(context),
        .layout = LLVMCreateTargetDataLayout(target->machine),
        .target = target,
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .pointer = LLVMPointerTypeInContext(context, 0),
        .nothing = LLVMVoidTypeInContext(context),
    };
}

void jet_ir_retarget(struct jet_ir *ir)
{
    char *triple = LLVMGetTargetMachineTriple(ir->target->machine);
    LLVMSetTarget(ir->module, triple);
    LLVMDisposeMessage(triple);
    LLVMSetModuleDataLayout(ir->module, ir->layout);
}

void jet_ir_finish(struct jet_ir *ir)
{
    while (ir->allocations) {
        struct jet_ir_allocation *older = ir->allocations->older;
        free(ir->allocations);
        ir->allocations = older;
    }
    jet_bytes_free(&ir->failure);
    LLVMDisposeTargetData(ir->layout);
    LLVMDisposeBuilder(ir->builder);
    LLVMDisposeDIBuilder(ir->describer);
}

void jet_ir_fail(struct jet_ir *ir, const char *reason, LLVMValueRef culprit)
{
    if (ir->failure.size > 0)
        return;
    char *text = culprit ? LLVMPrintValueToString(culprit) : NULL;
    jet_bytes_printf(&ir->failure, "%s%s%s\n", reason, text ? ": " : "", text ? text : "");
    LLVMDisposeMessage(text);
}

void *jet_allocate(struct jet_ir *ir, size_t count, size_t size)
{
    size_t needed = (count * size + 15) & ~(size_t)15;
    if (!ir->allocations || ir->allocations->left < needed) {
        size_t capacity = needed > ALLOCATION_SIZE ? needed : ALLOCATION_SIZE;
        struct jet_ir_allocation *allocation = calloc(1, sizeof *allocation + capacity);
        if (!allocation)
            abort();
        allocation->older = ir->allocations;
        allocation->left = capacity;
        ir->allocations = allocation;
    }
    ir->allocations->left -= needed;
    return ir->allocations->bytes + ir->allocations->left;
}

char *jet_copy_text(struct jet_ir *ir, const char *text, size_t length)
{
    char *copy = JET_NEW(ir, char, length + 1);
    return length > 0 ? memcpy(copy, text, length) : copy;
}

void jet_values_add(struct jet_ir *ir, struct jet_values *values, LLVMValueRef value)
{
    if (values->count == values->capacity) {
        values->capacity = 2 * values->capacity + 4;
        LLVMValueRef *items = JET_NEW(ir, LLVMValueRef, values->capacity);
        for (size_t i = 0; i < values->count; i++)
            items[i] = values->items[i];
        values->items = items;
    }
    values->items[values->count++] = value;
}

struct jet_values jet_instructions(struct jet_ir *ir, LLVMValueRef function)
{
    struct jet_values instructions = {.items = JET_NEW(ir, LLVMValueRef, 0)};
    JET_EACH_BLOCK (block, function)
        JET_EACH_INSTRUCTION (instruction, block)
            jet_values_add(ir, &instructions, instruction);
    return instructions;
}

struct jet_values jet_users(struct jet_ir *ir, LLVMValueRef value)
{
    struct jet_values users = {.items = JET_NEW(ir, LLVMValueRef, 0)};
    for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
        jet_values_add(ir, &users, LLVMGetUser(use));
    return users;
}

static struct jet_map_entry *find_entry(const struct jet_map *map, const void *key)
{
    size_t index = (size_t)(((uintptr_t)key * 0x9e3779b97f4a7c15U) >> 32);
    for (;; index++) {
        struct jet_map_entry *entry = &map->entries[index & (map->capacity - 1)];
        if (!entry->key || entry->key == key)
            return entry;
    }
}

void *jet_map_get(const struct jet_map *map, const void *key)
{
    return map->count > 0 ? (void *)find_entry(map, key)->value : NULL;
}

void jet_map_put(struct jet_ir *ir, struct jet_map *map, const void *key, const void *value)
{
    if (2 * map->count >= map->capacity) {
        struct jet_map old = *map;
        map->capacity = old.capacity ? 4 * old.capacity : 16;
        map->entries = JET_NEW(ir, struct jet_map_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *find_entry(map, old.entries[i].key) = old.entries[i];
    }
    struct jet_map_entry *entry = find_entry(map, key);
    map->count += !entry->key;
    *entry = (struct jet_map_entry){key, value};
}

void jet_run_passes(struct jet_ir *ir, LLVMValueRef function, const char *passes)
{
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMTargetMachineRef machine = ir->target->machine;
    LLVMErrorRef error = function ? LLVMRunPassesOnFunction(function, passes, machine, options)
                                  : LLVMRunPasses(ir->module, passes, machine, options);
    LLVMDisposePassBuilderOptions(options);
    if (error) {
        char *message = LLVMGetErrorMessage(error);
        jet_ir_fail(ir, message, NULL);
        LLVMDisposeErrorMessage(message);
    }
}

void jet_run_module_passes(struct jet_ir *ir, const char *passes)
{
    jet_run_passes(ir, NULL, passes);
}
