#include "shrink.h"

#include "worker.h"

#include <string.h>
#include <time.h>

struct search {
    struct recipe *recipe;
    struct comparison how;
    struct verdict *verdict;
    time_t deadline;
    size_t length;
    struct outline outline;
};

static void note_best(struct search *s)
{
    const struct test_case *test = generate_case(s->recipe);
    s->length = strlen(test->source);
    s->outline = test->outline;
}

static bool try_edit(struct search *s, uint64_t node, uint64_t replacement)
{
    struct recipe *recipe = s->recipe;
    if (recipe->edit_count == MAX_EDITS || node == replacement || time(NULL) > s->deadline)
        return false;
    recipe->edits[recipe->edit_count++] = (struct edit){node, replacement};
    if (strlen(generate_case(recipe)->source) < s->length) {
        struct verdict verdict = judge(recipe, &s->how);
        if (verdict.outcome == s->verdict->outcome && verdict.step.build == s->verdict->step.build) {
            *s->verdict = verdict;
            note_best(s);
            return true;
        }
    }
    recipe->edit_count--;
    return false;
}

/* Cuts the node, or puts in its place one of the outermost nodes of the same kind inside it. */
static bool simplify(struct search *s, unsigned index)
{
    struct node node = s->outline.nodes[index];
    if (node.id == CUT_NODE)
        return false;
    if (try_edit(s, node.id, CUT_NODE))
        return true;
    for (unsigned i = index + 1; i < node.end && node.kind != NODE_DETAIL;) {
        struct node inner = s->outline.nodes[i];
        if (inner.kind == node.kind && inner.id != CUT_NODE && try_edit(s, node.id, inner.id))
            return true;
        i = inner.kind == node.kind ? inner.end : i + 1;
    }
    return false;
}

static bool sweep(struct search *s, bool statements)
{
    bool shrank = false;
    for (unsigned i = 0; i < s->outline.count; i++)
        while (i < s->outline.count && (s->outline.nodes[i].kind == NODE_STATEMENT) == statements &&
               simplify(s, i))
            shrank = true;
    return shrank;
}

void shrink(struct recipe *recipe, struct comparison how, struct verdict *verdict, int seconds)
{
    static struct search s;
    how.has_one_step = true;
    how.step = verdict->step;
    s = (struct search){.recipe = recipe, .how = how, .verdict = verdict, .deadline = time(NULL) + seconds};
    note_best(&s);
    do
        sweep(&s, true);
    while (sweep(&s, false));
}
