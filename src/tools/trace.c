/*
 * JETCL_TRACE: a timeline of commands, of the threads that ran them, and of compiles.
 * Beside tables of fixed size and one buffer of text, it holds only a record for each command in flight.
 */
#include "support/clock.h"
#include "support/text.h"
#include "tools/notice_text.h"
#include "tools/shared_file.h"
#include "tools/tools.h"
#include "tools/trace_json.h"

#include "jetcl/command_buffer.h"
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

enum {
    /* An arrow can start at a command that is up to this many ids older than the last to end. */
    TABLE_SIZE = 1 << 15,
    WRITE_SIZE = 128 << 10,
    /* What is older goes to the file with the next notice, so that a crash loses little. */
    WRITE_AGE_NS = 100000000,
    /* On a thread's track, commands shorter than this, with shorter gaps, share a slice. */
    SMALL_NS = 10000,
};

struct command {
    struct command *next;
    struct jet_slice_label label; /* the name follows the dependencies */
    cl_ulong queue_id;
    cl_ulong submission_id;
    cl_ulong enqueue_time;
    cl_ulong start; /* 0 until it starts */
    bool is_graph;
    bool was_shared;
    cl_uint dependency_count;
    cl_ulong dependencies[];
};

struct trace {
    struct jet_timeline timeline;
    struct jet_bytes name, quoted, members; /* scratch */
    cl_ulong last_write;
    struct {
        struct jet_slice slice;
        uint64_t count;
        unsigned later_starts;
    } small; /* the latest small commands, which may yet become more */
    struct command *in_flight[TABLE_SIZE];
    struct ended {
        cl_ulong id;
        struct jet_slice slice;
    } ended[TABLE_SIZE];
};

static struct jet_shared_file file;

/* Guards what follows. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct trace *trace; /* made by the first notice in each process */
static bool stopped;

static _Thread_local uint32_t thread_track;

static void stop(const char *problem)
{
    jet_tool_give_up(&jet_trace_tool, file.path, problem);
    stopped = true;
}

static void add_small_commands(void)
{
    static const char name[] = "\"small commands\"";
    if (trace->small.count == 0)
        return;
    struct jet_slice_label label = {name, sizeof name - 1, .count = trace->small.count};
    jet_timeline_add_slice(&trace->timeline, &trace->small.slice, &label);
    trace->small.count = 0;
}

static void write_out(void)
{
    add_small_commands();
    struct jet_bytes *json = &trace->timeline.json;
    bool lacks_memory = json->out_of_memory || trace->name.out_of_memory || trace->quoted.out_of_memory ||
                        trace->members.out_of_memory;
    const char *problem = lacks_memory ? "Out of memory" : jet_shared_file_add(&file, json->data, json->size);
    json->size = 0;
    if (problem)
        stop(problem);
}

static void clear(struct jet_bytes *scratch)
{
    scratch->size = 0;
    jet_bytes_append(scratch, "", 0);
}

/* The name as a JSON string, until the next call. Commands often have the name of the one before. */
static const struct jet_bytes *quote(const char *name)
{
    if (!trace->quoted.data || strcmp(name, jet_bytes_text(&trace->name)) != 0) {
        trace->name.size = trace->quoted.size = 0;
        jet_bytes_append(&trace->name, name, strlen(name));
        jet_append_json_string(&trace->quoted, name);
    }
    return &trace->quoted;
}

/* The link that leads to the command, or to NULL. */
static struct command **find(cl_ulong id)
{
    struct command **link = &trace->in_flight[id % TABLE_SIZE];
    while (*link && (*link)->label.command != id)
        link = &(*link)->next;
    return link;
}

static void remember(const cl_command_notice_jetcl *record)
{
    const struct jet_bytes *name =
        quote(record->kernel_name ? record->kernel_name : jet_command_type_name(record->command_type));
    cl_uint count = record->num_dependencies;
    struct command *command = malloc(sizeof *command + count * sizeof(cl_ulong) + name->size);
    if (!command) {
        trace->timeline.json.out_of_memory = true;
        return;
    }
    command->next = NULL;
    command->label = (struct jet_slice_label){
        .name = memcpy(command->dependencies + count, jet_bytes_text(name), name->size),
        .name_size = name->size,
        .command = record->command_id,
        .graph = record->notice.graph_id,
        .node = record->notice.node_id,
        .bytes = record->num_bytes,
        .width = record->width,
        .quick = record->quick,
        .dimensions = record->work_dim,
    };
    for (cl_uint d = 0; d < record->work_dim; d++) {
        command->label.global_size[d] = record->global_work_size[d];
        command->label.local_size[d] = record->local_work_size[d];
    }
    command->queue_id = record->notice.queue_id;
    command->submission_id = record->submission_id;
    command->enqueue_time = record->notice.time;
    command->start = 0;
    command->is_graph = record->command_type == CL_COMMAND_COMMAND_BUFFER_KHR;
    command->was_shared = false;
    command->dependency_count = count;
    for (cl_uint i = 0; i < count; i++)
        command->dependencies[i] = record->dependencies[i];
    *find(record->command_id) = command; /* last, as the oldest are looked for most */
}

static uint32_t own_track(void)
{
    if (!thread_track) {
        char name[16] = "";
        prctl(PR_GET_NAME, name);
        thread_track = gettid();
        jet_timeline_name_track(&trace->timeline, thread_track, name);
    }
    return thread_track;
}

static void add_share(const struct command *command, cl_ulong start, cl_ulong end)
{
    const struct jet_slice_label *whole = &command->label;
    struct jet_slice_label label = {whole->name, whole->name_size, .command = whole->command};
    jet_timeline_add_slice(&trace->timeline, &(struct jet_slice){start, end, own_track()}, &label);
}

/* This thread did all of the command. */
static void add_whole_work(const struct command *command, cl_ulong end)
{
    if (end - command->start >= SMALL_NS) {
        add_share(command, command->start, end);
        return;
    }
    /* After two starts, this command may lie inside another's slice, and the earlier ones outside. */
    struct jet_slice *slice = &trace->small.slice;
    uint32_t track = own_track();
    if (slice->track != track || command->start - slice->end >= SMALL_NS || trace->small.later_starts > 1)
        add_small_commands();
    if (trace->small.count++ == 0)
        slice->start = command->start;
    slice->end = end;
    slice->track = track;
    trace->small.later_starts = 0;
}

static void add_command(struct command *command, cl_ulong end, const char *members)
{
    cl_ulong start = command->start ? command->start : end;
    enum jet_row_kind row = command->is_graph ? JET_ROW_GRAPHS : JET_ROW_QUEUE;
    struct jet_slice slice = jet_timeline_place(&trace->timeline, row, command->queue_id, start, end);
    command->label.waited_ns = start - command->enqueue_time;
    command->label.members = members;
    jet_timeline_add_slice(&trace->timeline, &slice, &command->label);

    for (cl_uint i = 0; i < command->dependency_count; i++) {
        const struct ended *before = &trace->ended[command->dependencies[i] % TABLE_SIZE];
        if (before->id == command->dependencies[i])
            jet_timeline_add_arrow(&trace->timeline, &before->slice, &slice);
    }
    trace->ended[command->label.command % TABLE_SIZE] = (struct ended){command->label.command, slice};
}

static void forget(struct command **link)
{
    struct command *command = *link;
    *link = command->next;
    free(command);
}

/* The nodes of a graph that failed may never end. */
static void forget_nodes(cl_ulong submission_id)
{
    for (size_t i = 0; i < TABLE_SIZE; i++) {
        for (struct command **link = &trace->in_flight[i]; *link;) {
            if ((*link)->submission_id == submission_id)
                forget(link);
            else
                link = &(*link)->next;
        }
    }
}

static void end_command(struct command **link, const cl_command_notice_jetcl *record)
{
    struct command *command = *link;
    bool is_graph = command->is_graph;
    bool only_orders =
        is_graph || record->command_type == CL_COMMAND_MARKER || record->command_type == CL_COMMAND_BARRIER;
    if (command->start && !command->was_shared && !only_orders)
        add_whole_work(command, record->notice.time);

    bool failed = record->status != CL_COMPLETE;
    if (failed) {
        clear(&trace->members);
        jet_bytes_printf(&trace->members, "\"error\":%d", record->status);
    }
    add_command(command, record->notice.time, failed ? jet_bytes_text(&trace->members) : NULL);
    forget(link);
    if (failed && is_graph)
        forget_nodes(record->command_id);
}

static void follow_command(const cl_command_notice_jetcl *record)
{
    struct command **link = find(record->command_id);
    if (!*link) /* it was enqueued before a fork */
        return;
    if (record->notice.kind == CL_NOTICE_COMMAND_STARTED_JETCL) {
        (*link)->start = record->notice.time;
        trace->small.later_starts++;
    } else if (record->notice.kind == CL_NOTICE_COMMAND_WORKED_ON_JETCL) {
        (*link)->was_shared = true;
        add_share(*link, record->start_time, record->notice.time);
    } else {
        end_command(link, record);
    }
}

static void add_compile(const char *name, cl_ulong start, cl_ulong end)
{
    struct jet_slice slice = jet_timeline_place(&trace->timeline, JET_ROW_COMPILES, 0, start, end);
    const struct jet_bytes *quoted = quote(name);
    struct jet_slice_label label = {jet_bytes_text(quoted), quoted->size,
                                    .members = jet_bytes_text(&trace->members)};
    jet_timeline_add_slice(&trace->timeline, &slice, &label);
}

static void add_program(const cl_program_notice_jetcl *record)
{
    clear(&trace->members);
    if (record->status != CL_SUCCESS)
        jet_bytes_printf(&trace->members, "\"error\":%d,", record->status);
    jet_bytes_printf(&trace->members, "\"options\":");
    jet_append_json_string(&trace->members, record->options);
    add_compile("program build", record->start_time, record->notice.time);
}

static void add_kernel(const cl_kernel_notice_jetcl *record)
{
    clear(&trace->members);
    jet_bytes_printf(&trace->members, "\"from_cache\":%s,\"width\":%u,\"hardware_events\":\"",
                     record->notice.kind == CL_NOTICE_KERNEL_COMPILED_JETCL ? "false" : "true",
                     record->width);
    jet_append_hardware_events(&trace->members, record->hardware_events);
    jet_bytes_printf(&trace->members, "\",\"tier\":\"%s\",\"plan\":\"%s\"",
                     record->quick ? "quick" : "optimised", record->plan);
    add_compile(record->kernel_name, record->start_time, record->notice.time);
}

static void start_process(cl_ulong now)
{
    trace = calloc(1, sizeof *trace);
    if (!trace) {
        stop("Out of memory");
        return;
    }
    trace->last_write = now;
    jet_timeline_init(&trace->timeline, getpid(), program_invocation_short_name);
}

static void add_notice(const cl_notice_jetcl *notice)
{
    switch (notice->kind) {
    case CL_NOTICE_COMMAND_ENQUEUED_JETCL:
        remember((const cl_command_notice_jetcl *)notice);
        break;
    case CL_NOTICE_PROGRAM_BUILT_JETCL:
        add_program((const cl_program_notice_jetcl *)notice);
        break;
    case CL_NOTICE_KERNEL_COMPILED_JETCL:
    case CL_NOTICE_KERNEL_FOUND_IN_CACHE_JETCL:
        add_kernel((const cl_kernel_notice_jetcl *)notice);
        break;
    default:
        follow_command((const cl_command_notice_jetcl *)notice);
    }

    /* Between these and its end, a write would count as the command's time. */
    if (notice->kind & (CL_NOTICE_COMMAND_STARTED_JETCL | CL_NOTICE_COMMAND_WORKED_ON_JETCL))
        return;
    size_t size = trace->timeline.json.size;
    if (size >= WRITE_SIZE || (size > 0 && notice->time >= trace->last_write + WRITE_AGE_NS)) {
        write_out();
        trace->last_write = notice->time;
    }
}

static void CL_CALLBACK take_notice(const cl_notice_jetcl *notice, void *unused)
{
    (void)unused;
    pthread_mutex_lock(&lock);
    if (!trace && !stopped)
        start_process(notice->time);
    if (!stopped)
        add_notice(notice);
    pthread_mutex_unlock(&lock);
}

/* Workers go on while the process exits. One that was killed in the middle of a write would tear the file. */
__attribute__((destructor)) static void write_the_rest(void)
{
    if (!file.format)
        return;
    /* The lock is this thread's own if it exits from a signal handler. */
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec += 2;
    if (pthread_mutex_timedlock(&lock, &deadline) != 0)
        return;
    if (trace && !stopped) {
        cl_ulong now = jet_clock_ns();
        for (size_t i = 0; i < TABLE_SIZE; i++)
            for (struct command *command = trace->in_flight[i]; command; command = command->next)
                if (command->start)
                    add_command(command, now, "\"unfinished\":true");
        write_out();
    }
    stopped = true;
    pthread_mutex_unlock(&lock);
}

/* The parent writes what it has gathered. Another thread may have been changing that, so it is not freed. */
static void leave_parents_trace(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    trace = NULL;
    thread_track = 0;
}

static const char *open_trace(const char *path)
{
    int error = pthread_atfork(NULL, NULL, leave_parents_trace);
    return error ? strerror(error) : jet_shared_file_open(&file, path, &jet_trace_format);
}

const struct jet_tool jet_trace_tool = {
    .setting = JET_SETTING_TRACE,
    .open = open_trace,
    .kinds = CL_NOTICE_COMMAND_ENQUEUED_JETCL | CL_NOTICE_COMMAND_STARTED_JETCL |
             CL_NOTICE_COMMAND_WORKED_ON_JETCL | CL_NOTICE_COMMAND_ENDED_JETCL |
             CL_NOTICE_PROGRAM_BUILT_JETCL | CL_NOTICE_KERNEL_COMPILED_JETCL |
             CL_NOTICE_KERNEL_FOUND_IN_CACHE_JETCL,
    .callback = take_notice,
};
