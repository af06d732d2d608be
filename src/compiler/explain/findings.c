/* Turns the vectorizer's analysis into findings about source lines. */
#include "compiler/analysis/access.h"
#include "compiler/analysis/lane_calls.h"
#include "compiler/explain/report.h"
#include "compiler/ir/sleef_calls.h"
#include "compiler/ir/source_lines.h"
#include "compiler/workgroup/barriers.h"
#include "support/arith.h"

#include "compiler/ir/kept.h"
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_QUOTED_LENGTH = 160,
};

/* What LLVM has moved or merged loses its line, and takes that of a neighbour in the flow of data. */
static void locate(const struct jet_kernel *kernel, LLVMValueRef instruction, struct jet_finding *finding)
{
    struct jet_map *files = &kernel->report->files;
    LLVMValueRef first = LLVMGetOperand(instruction, 0);
    /* A loop's last branch has the line of the whole loop, which may be far from the condition. */
    bool by_condition = strcmp(finding->kind, "loop") == 0 && LLVMIsAInstruction(first);
    struct jet_source_line place = jet_source_line_of(kernel->ir, files, by_condition ? first : instruction);
    if (place.line == 0)
        place = jet_source_line_of(kernel->ir, files, instruction);
    if (place.line == 0 && LLVMIsAInstruction(first))
        place = jet_source_line_of(kernel->ir, files, first);
    for (LLVMUseRef use = LLVMGetFirstUse(instruction); use && place.line == 0; use = LLVMGetNextUse(use))
        place = jet_source_line_of(kernel->ir, files, LLVMGetUser(use));

    for (; place.length > 0 && isspace((unsigned char)*place.text); place.length--)
        place.text++;
    finding->file = jet_copy_text(kernel->ir, place.file, place.file_length);
    finding->line = place.line;
    finding->source = jet_copy_text(kernel->ir, place.text, jet_min(place.length, MAX_QUOTED_LENGTH));
}

static void name_memory(const struct jet_kernel *kernel, LLVMValueRef access, struct jet_finding *finding)
{
    static const char *const spaces[] = {[JET_PORTABLE_PRIVATE] = "private memory",
                                         [JET_PORTABLE_GLOBAL] = "global memory",
                                         [JET_PORTABLE_CONSTANT] = "constant memory",
                                         [JET_PORTABLE_LOCAL] = "local memory",
                                         [JET_PORTABLE_GENERIC] = "memory"};
    LLVMValueRef pointer = jet_accessed_pointer(access);
    LLVMValueRef owner = jet_find_owner(pointer);
    unsigned index = LLVMIsAArgument(owner) ? jet_parameter_index(owner) - JET_FIRST_ARGUMENT : UINT32_MAX;
    finding->names_argument = index < kernel->asked.info->arg_count && *kernel->asked.info->args[index].name;
    finding->subject = finding->names_argument ? kernel->asked.info->args[index].name
                                               : spaces[jet_min(jet_space_of(pointer), JET_PORTABLE_GENERIC)];
}

/* False for the back end's own accesses, and for those of a private array that has no place yet. */
static bool describe_access(const struct jet_kernel *kernel, const struct jet_shapes *shapes,
                            LLVMValueRef access, struct jet_finding *finding)
{
    int64_t slot;
    jet_events events = jet_instruction_events(access, shapes);
    if (!events || jet_get_note(kernel->ir, access, JET_NOTE_SLOT, &slot) ||
        LLVMIsAAllocaInst(jet_find_owner(jet_accessed_pointer(access))))
        return false;
    finding->kind = events & JET_HARDWARE_EVENT(ATOMIC) ? "atomic"
                    : LLVMIsALoadInst(access)           ? "read"
                                                        : "write";
    name_memory(kernel, access, finding);

    struct jet_access_plan plan = jet_plan_access(shapes, access);
    bool is_contiguous = llabs(plan.stride) == (int64_t)jet_size_of(kernel->ir, jet_accessed_type(access));
    bool is_even = plan.kind == JET_ACCESS_DENSE || plan.kind == JET_ACCESS_STRIDED;
    finding->is_tested = plan.tested;
    finding->stride = is_even && !is_contiguous ? plan.stride : 0;
    if (plan.kind == JET_ACCESS_SERIAL || plan.kind == JET_ACCESS_MERGED)
        finding->pattern = JET_PATTERN_SERIAL;
    else if (plan.kind == JET_ACCESS_TABLE)
        finding->pattern = JET_PATTERN_PERMUTED;
    else if (events & (JET_HARDWARE_EVENT(GATHER) | JET_HARDWARE_EVENT(SCATTER)))
        finding->pattern =
            events & JET_HARDWARE_EVENT(SCATTER) ? JET_PATTERN_SCATTERED : JET_PATTERN_GATHERED;
    else if (is_even)
        finding->pattern = is_contiguous ? JET_PATTERN_CONTIGUOUS : JET_PATTERN_INTERLEAVED;
    else
        finding->pattern = plan.kind == JET_ACCESS_COMBINED ? JET_PATTERN_COMBINED : JET_PATTERN_UNIFORM;
    return true;
}

/* A branch that lanes seldom take apart guards a builtin's slow path, which the source does not show. */
static bool describe_branch(const struct jet_flow *flow, const struct jet_block *block,
                            struct jet_finding *finding)
{
    if (!block->divergent || flow->blocks[block->successors[0]].is_rare ||
        flow->blocks[block->successors[1]].is_rare)
        return false;
    int last = block->loop == JET_NO_BLOCK ? flow->count : flow->blocks[block->loop].latch;
    finding->kind = block->successors[0] > last || block->successors[1] > last ? "loop" : "branch";
    finding->pattern = JET_PATTERN_DIVERGES;
    return true;
}

static bool describe_call(const struct jet_shapes *shapes, LLVMValueRef call, struct jet_finding *finding)
{
    LLVMValueRef callee = jet_callee(call);
    bool is_widened = (LLVMGetIntrinsicID(callee) && !LLVMIsAMemIntrinsic(call)) || jet_is_kept(callee) ||
                      jet_is_math_primitive(callee) || jet_lane_call_kind(callee) ||
                      jet_instruction_events(call, NULL) & JET_HARDWARE_EVENT(BARRIER);
    finding->kind = "call";
    finding->pattern = JET_PATTERN_SERIAL;
    return !is_widened && !jet_is_lane_uniform(jet_shape_of(shapes, call));
}

static int compare_findings(const void *first, const void *second)
{
    const struct jet_finding *a = first, *b = second;
    const int64_t differences[] = {strcmp(a->file, b->file),
                                   (int64_t)a->line - b->line,
                                   strcmp(a->kind, b->kind),
                                   strcmp(a->subject, b->subject),
                                   (int)a->pattern - (int)b->pattern,
                                   a->is_tested - b->is_tested,
                                   (a->stride > b->stride) - (a->stride < b->stride)};
    for (size_t i = 0; i < JET_COUNT(differences); i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static void count_repeats(struct jet_findings *findings)
{
    qsort(findings->items, findings->count, sizeof *findings->items, compare_findings);
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        if (kept == 0 || compare_findings(&findings->items[kept - 1], &findings->items[i]) != 0)
            findings->items[kept++] = findings->items[i];
        else
            findings->items[kept - 1].share += findings->items[i].share;
        findings->items[kept - 1].count++;
    }
    findings->count = kept;
}

static int dearest_first(const void *first, const void *second)
{
    const struct jet_finding *a = first, *b = second;
    if (a->line_share != b->line_share)
        return a->line_share < b->line_share ? 1 : -1;
    if (jet_on_same_line(a, b) && a->share != b->share)
        return a->share < b->share ? 1 : -1;
    return compare_findings(a, b);
}

/* Needs them sorted by line, with their costs in place of their shares. */
static void rank(struct jet_findings *findings, double total)
{
    struct jet_finding *items = findings->items;
    for (size_t first = 0, end = 0; first < findings->count; first = end) {
        double line_share = 0;
        for (; end < findings->count && jet_on_same_line(&items[first], &items[end]); end++) {
            items[end].share /= total;
            line_share += items[end].share;
        }
        for (size_t i = first; i < end; i++)
            items[i].line_share = line_share;
    }
    qsort(items, findings->count, sizeof *items, dearest_first);
}

static struct jet_findings find(const struct jet_kernel *kernel, const struct jet_shapes *shapes)
{
    struct jet_values instructions = jet_instructions(kernel->ir, shapes->function);
    struct jet_findings findings = {JET_NEW(kernel->ir, struct jet_finding, instructions.count), 0};
    double total = 1;
    bool *waits = JET_NEW(kernel->ir, bool, (size_t)shapes->flow.count);
    JET_EACH_VALUE (instruction, instructions) {
        const struct jet_block *block = jet_flow_block_of(&shapes->flow, instruction);
        struct jet_finding finding = {.subject = "", .share = jet_weighted_cost(shapes, instruction)};
        bool is_worth_telling = false;
        if (!block || block->is_rare)
            continue;
        if (jet_accessed_pointer(instruction))
            is_worth_telling = describe_access(kernel, shapes, instruction, &finding);
        else if (LLVMIsABranchInst(instruction))
            is_worth_telling = describe_branch(&shapes->flow, block, &finding);
        else if (jet_callee(instruction))
            is_worth_telling = describe_call(shapes, instruction, &finding);
        if (is_worth_telling && strcmp(finding.kind, "loop") == 0 && !waits[block->loop]) {
            waits[block->loop] = true;
            finding.share += jet_cost_of_waiting(shapes, block->loop);
        }
        total += finding.share;
        if (is_worth_telling) {
            locate(kernel, instruction, &finding);
            findings.items[findings.count++] = finding;
        }
    }
    count_repeats(&findings);
    rank(&findings, total);
    return findings;
}

void jet_explain_lanes(struct jet_kernel *kernel, const char *format, ...)
{
    if (!kernel->report)
        return;
    struct jet_bytes text = {0};
    va_list arguments;
    va_start(arguments, format);
    jet_bytes_vprintf(&text, format, arguments);
    va_end(arguments);
    kernel->report->reason = jet_copy_text(kernel->ir, text.data, text.size);
    jet_bytes_free(&text);
}

void jet_explain_refused_lanes(struct jet_kernel *kernel, const struct jet_shapes *shapes)
{
    if (kernel->report)
        kernel->report->refused = find(kernel, shapes);
}

void jet_explain_region(struct jet_kernel *kernel, const struct jet_region *region,
                        const struct jet_shapes *shapes, const char *reason)
{
    if (!kernel->report)
        return;
    struct jet_region_report *report = JET_NEW(kernel->ir, struct jet_region_report, 1);
    report->reason = reason;
    if (shapes && shapes->bundle.lanes > 1)
        report->findings = find(kernel, shapes);
    jet_map_put(kernel->ir, &kernel->report->regions, region, report);
}
