#include "devices/cpu/code/tuning.h"

#include "core/watcher.h"
#include "devices/cpu/code/background.h"
#include "devices/cpu/code/trial.h"
#include "formats/plan.h"
#include "jit/cache.h"
#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_TRIALS = 12,
    /* A variant is hot after this long, or longer if it has so many instructions that compiling is slow. */
    HOT_NS = 5000000,
    HOT_NS_PER_INSTRUCTION = 20000,
    /* After a process that was too short to compile even one plan. */
    LONG_HOT_NS = 2000000000,
    /* Up to this size, the plans after the challenger are compiled without waiting for its verdict. */
    MAX_PREPARED_SIZE = 3000,
};

#define RECORD_NAME "trials"

/* What the cache keeps. Its key has the compiler's identity, so the layout is this build's. */
struct record {
    uint32_t count;
    uint16_t is_over;
    uint16_t was_cut_short;
    struct result {
        struct jet_plan asked;
        struct jet_plan made;
        bool has_won;
        float ratio; /* 0 if it was not timed */
    } results[MAX_TRIALS + JET_MAX_ALTERNATIVES];
};

struct jet_tuning {
    struct jet_long_lock lock; /* for the record and the trial */
    struct record record;
    struct jet_trial trial;
    uint64_t first_heat;    /* after which the search goes on */
    bool has_made_progress; /* in this process */
    struct jet_code *first_choice;
    struct jet_code *_Atomic challenger;
};

void jet_free_tuning(struct jet_tuning *tuning)
{
    free(tuning);
}

static bool record_key(const struct jet_variant *variant, const struct jet_code *first_choice,
                       struct jet_digest *key)
{
    return jet_compiler_key_beside(variant->kernel->program->base.module, &first_choice->order, RECORD_NAME,
                                   key);
}

static bool load_record(const struct jet_variant *variant, const struct jet_code *first_choice,
                        struct record *record)
{
    struct jet_digest key;
    struct jet_bytes file = {0};
    struct jet_reader contents;
    bool is_there = record_key(variant, first_choice, &key) && jet_cache_load(key, &file, &contents) &&
                    contents.left == sizeof *record;
    if (is_there)
        memcpy(record, contents.next, sizeof *record);
    jet_bytes_free(&file);
    return is_there && record->count <= JET_COUNT(record->results);
}

static void store_record(const struct jet_variant *variant, const struct record *record)
{
    struct jet_digest key;
    if (record_key(variant, variant->tuning->first_choice, &key))
        jet_cache_store(key, &(struct jet_bytes){.data = (char *)record, .size = sizeof *record});
}

static void print_trials(const struct jet_cpu_program *program, const struct jet_code *champion,
                         const struct record *record)
{
    if (!program->report)
        return;
    bool is_json = program->report == JET_PRODUCT_JSON_REPORT;
    struct jet_bytes text = {0};
    for (const struct result *each = record->results; each < record->results + record->count; each++) {
        if (each->ratio == 0)
            continue;
        jet_bytes_printf(&text, "%s",
                         !is_json    ? "  tried "
                         : text.size ? ",{\"plan\":\""
                                     : ",\"trials\":[{\"plan\":\"");
        jet_plan_print(&each->made, &text);
        if (is_json)
            jet_bytes_printf(&text, "\",\"time_ratio\":%de-3,\"won\":%s}", (int)(1000 * each->ratio),
                             each->has_won ? "true" : "false");
        else
            jet_bytes_printf(&text, ": %d%% of the best time so far%s\n", (int)(100 * each->ratio),
                             each->has_won ? ", and won" : "");
    }
    jet_bytes_printf(&text, "%s", is_json && text.size ? "]" : "");
    jet_print_code_report(program, champion, jet_bytes_text(&text));
    jet_bytes_free(&text);
}

static struct jet_code *make_plan(struct jet_variant *variant, const struct jet_code *sibling,
                                  const struct jet_plan *plan, enum jet_urgency urgency)
{
    struct jet_emit_order order = sibling->order;
    order.plan = *plan;
    struct jet_bytes log = {0};
    struct jet_code *code = jet_make_code(variant->kernel, &order, urgency, &log);
    jet_bytes_free(&log);
    return code;
}

static bool start_search(struct jet_variant *variant, struct jet_code *first_choice,
                         const struct record *record)
{
    struct jet_tuning *tuning = calloc(1, sizeof *tuning);
    if (!tuning)
        return false;
    tuning->first_choice = first_choice;
    tuning->record = *record;
    tuning->first_heat = record->was_cut_short ? LONG_HOT_NS : HOT_NS / 8;
    variant->tuning = tuning;
    return true;
}

enum jet_stage jet_begin_tuning(struct jet_variant *variant, struct jet_code **code)
{
    const struct jet_cpu_program *program = variant->kernel->program;
    struct jet_code *first_choice = *code;
    bool tunes = program->tunes && first_choice->traits.alternatives[0].lanes;
    struct record record;
    if (!tunes || !first_choice->from_cache || !load_record(variant, first_choice, &record))
        record = (struct record){0};

    const struct result *winner = NULL;
    for (unsigned i = 0; i < record.count; i++)
        winner = record.results[i].has_won ? &record.results[i] : winner;
    if (winner)
        *code = make_plan(variant, first_choice, &winner->asked, JET_IF_CACHED) ?: first_choice;
    /* The cache has dropped the winner's code. */
    if (winner && *code == first_choice)
        record = (struct record){0};
    print_trials(program, *code, &record);
    if (!tunes || record.is_over)
        return JET_STAGE_SETTLED;
    bool has_begun = record.count > 0 || record.was_cut_short;
    return !has_begun || start_search(variant, first_choice, &record) ? JET_STAGE_WARMING : JET_STAGE_SETTLED;
}

static bool is_same_plan(const struct jet_plan *a, const struct jet_plan *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static bool is_known(const struct jet_tuning *tuning, const struct jet_plan *plan)
{
    for (const struct result *each = tuning->record.results;
         each < tuning->record.results + tuning->record.count; each++)
        if (is_same_plan(&each->asked, plan) || is_same_plan(&each->made, plan))
            return true;
    return is_same_plan(&tuning->first_choice->traits.plan, plan);
}

/* Under the lock. NULL if the search is over. */
static const struct jet_plan *next_plan(const struct jet_variant *variant)
{
    const struct record *record = &variant->tuning->record;
    unsigned timed = 0;
    for (unsigned i = 0; i < record->count; i++)
        timed += record->results[i].ratio != 0;
    const struct jet_plan *plans = variant->code->traits.alternatives;
    for (unsigned i = 0;
         i < JET_MAX_ALTERNATIVES && timed < MAX_TRIALS && record->count < JET_COUNT(record->results); i++)
        if (plans[i].lanes && !is_known(variant->tuning, &plans[i]))
            return &plans[i];
    return NULL;
}

/* A program may launch a kernel only briefly, and leave the CPUs idle before and after. */
static void prepare_later_plans(void *subject, bool is_dropped)
{
    struct jet_variant *variant = subject;
    const struct jet_code *champion = variant->code;
    for (unsigned i = 0; i < JET_MAX_ALTERNATIVES && champion->traits.alternatives[i].lanes && !is_dropped;
         i++) {
        struct jet_emit_order order = champion->order;
        order.plan = champion->traits.alternatives[i];
        jet_long_lock(&variant->tuning->lock);
        bool is_new = !is_known(variant->tuning, &order.plan);
        jet_long_unlock(&variant->tuning->lock);
        struct jet_bytes ignored = {0};
        bool was_there = true;
        if (is_new && jet_compiler_emit(variant->kernel->program->base.module, &order, JET_AT_LEISURE,
                                        &ignored, &was_there, &ignored) != CL_SUCCESS)
            is_dropped = true;
        jet_bytes_free(&ignored);
        /* The jobs of other kernels get their turn in between. */
        if (!was_there && !is_dropped && jet_cache_find_folder((char[JET_CACHE_FOLDER_SIZE]){0}))
            jet_add_background_job(variant->kernel, JET_JOB_AT_LEISURE, prepare_later_plans, variant);
        is_dropped |= !was_there;
    }
}

static void find_challenger(struct jet_variant *variant, enum jet_urgency urgency);

/* The mark stays in the cache if the process ends before its first plan is compiled. */
static void mark_cut_short(struct jet_variant *variant, bool is_cut_short)
{
    struct jet_tuning *tuning = variant->tuning;
    if (tuning->has_made_progress)
        return;
    tuning->has_made_progress = !is_cut_short;
    tuning->record.was_cut_short = is_cut_short;
    store_record(variant, &tuning->record);
}

static void find_challenger_at_leisure(void *subject, bool is_dropped)
{
    struct jet_variant *variant = subject;
    if (is_dropped) {
        variant->stage = JET_STAGE_WARMING;
        return;
    }
    mark_cut_short(variant, true);
    find_challenger(variant, JET_AT_LEISURE);
    if (variant->stage == JET_STAGE_TRYING && variant->code->traits.size <= MAX_PREPARED_SIZE)
        jet_add_background_job(variant->kernel, JET_JOB_AT_LEISURE, prepare_later_plans, variant);
}

/* For the one thread that has made the variant wait. */
static void find_challenger(struct jet_variant *variant, enum jet_urgency urgency)
{
    struct jet_tuning *tuning = variant->tuning;
    struct record *record = &tuning->record;
    for (const struct jet_plan *plan; (plan = next_plan(variant));) {
        struct jet_code *code = make_plan(variant, variant->code, plan, urgency);
        if (!code && urgency == JET_IF_CACHED) {
            variant->heat = 0;
            if (!jet_add_background_job(variant->kernel, JET_JOB_AT_LEISURE, find_challenger_at_leisure,
                                        variant))
                variant->stage = JET_STAGE_WARMING;
            return;
        }
        if (urgency == JET_AT_LEISURE || record->was_cut_short)
            mark_cut_short(variant, false);
        tuning->has_made_progress = true;
        jet_long_lock(&tuning->lock);
        bool is_new = code && !is_known(tuning, &code->traits.plan);
        if (is_new) {
            tuning->trial = (struct jet_trial){0};
            tuning->challenger = code;
            variant->stage = JET_STAGE_TRYING;
        } else {
            record->results[record->count++] = (struct result){.asked = *plan};
        }
        jet_long_unlock(&tuning->lock);
        if (is_new)
            return;
    }
    record->is_over = true;
    store_record(variant, record);
    print_trials(variant->kernel->program, variant->code, record);
    variant->stage = JET_STAGE_SETTLED;
}

void jet_note_warming_time(struct jet_variant *variant, uint64_t nanoseconds)
{
    struct jet_code *code = variant->code;
    uint64_t hot = jet_max(HOT_NS, (uint64_t)code->traits.size * HOT_NS_PER_INSTRUCTION);
    /* An earlier process has found it hot already. */
    if (variant->tuning)
        hot = variant->tuning->first_heat;
    if (atomic_fetch_add(&variant->heat, nanoseconds) + nanoseconds < hot ||
        !atomic_compare_exchange_strong(&variant->stage, &(enum jet_stage){JET_STAGE_WARMING},
                                        JET_STAGE_WAITING))
        return;
    if (variant->tuning || start_search(variant, code, &(struct record){0}))
        find_challenger(variant, JET_IF_CACHED);
    else
        variant->stage = JET_STAGE_SETTLED;
}

struct jet_code *jet_challenger(const struct jet_variant *variant)
{
    return variant->stage == JET_STAGE_TRYING ? variant->tuning->challenger : NULL;
}

static void tell_of_result(const struct jet_kernel_event *launch, const struct result *result)
{
    struct jet_bytes plan = {0};
    jet_plan_print(&result->made, &plan);
    struct jet_trial_report report = {.device = launch->base.queue->device,
                                      .kernel_name = launch->device_kernel->info->display_name,
                                      .plan = jet_bytes_text(&plan),
                                      .time_ratio = result->ratio,
                                      .has_won = result->has_won};
    JET_TELL_WATCHER(plan_tried, &report);
    jet_bytes_free(&plan);
}

void jet_note_sample(const struct jet_kernel_event *launch, struct jet_variant *variant,
                     const struct jet_code *challenger, uint64_t champion_ns, uint64_t challenger_ns)
{
    struct jet_tuning *tuning = variant->tuning;
    if (!jet_long_try_lock(&tuning->lock))
        return;
    enum jet_verdict verdict = jet_challenger(variant) == challenger
                                   ? jet_add_sample(&tuning->trial, champion_ns, challenger_ns)
                                   : JET_UNDECIDED;
    struct result result = {.asked = challenger->order.plan,
                            .made = challenger->traits.plan,
                            .has_won = verdict == JET_CHALLENGER_WINS};
    if (verdict != JET_UNDECIDED) {
        result.ratio = (float)jet_trial_ratio(&tuning->trial);
        tuning->record.results[tuning->record.count++] = result;
        if (result.has_won)
            variant->code = tuning->challenger;
        variant->stage = JET_STAGE_WAITING;
    }
    jet_long_unlock(&tuning->lock);
    if (verdict == JET_UNDECIDED)
        return;
    tell_of_result(launch, &result);
    store_record(variant, &tuning->record);
    find_challenger(variant, JET_IF_CACHED);
}
