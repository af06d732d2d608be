/* Timer events between processes. The test's process imports what a child with a platform of its own exports.
 */
#include "timer_support.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>

enum order {
    RECORD, /* behind a closed gate */
    OPEN,   /* the gate */
    OPEN_AND_RECORD,
    RELEASE,
    FORK, /* a child that outlives the owner */
};

static struct {
    pid_t process;
    int socket;
} owner;

static cl_timer_event_jetcl import(int descriptor)
{
    return CREATE(EXTENSION(clImportTimerEventJETCL), fixture.context, descriptor);
}

static int export(cl_timer_event_jetcl event)
{
    int descriptor;
    EXPECT_OK(EXTENSION(clExportTimerEventJETCL)(event, &descriptor));
    return descriptor;
}

/* Sends `descriptor`, or receives one if that is -1. */
static int pass_descriptor(int socket, int descriptor)
{
    char byte = 0;
    struct iovec data = {&byte, 1};
    union {
        struct cmsghdr header;
        char bytes[CMSG_SPACE(sizeof(int))];
    } control = {
        .header = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS}};
    struct msghdr message = {
        .msg_iov = &data, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
    memcpy(CMSG_DATA(&control.header), &descriptor, sizeof descriptor);
    ck_assert_int_eq(descriptor < 0 ? recvmsg(socket, &message, 0) : sendmsg(socket, &message, 0), 1);
    memcpy(&descriptor, CMSG_DATA(&control.header), sizeof descriptor);
    return descriptor;
}

static void serve(int socket, cl_timer_event_flags_jetcl flags)
{
    open_fixture();
    cl_timer_event_jetcl event = make_timer_event(CL_TIMER_EVENT_INTERPROCESS_JETCL | flags);
    close(pass_descriptor(socket, export(event)));
    cl_event gate = NULL;
    for (char order; read(socket, &order, 1) == 1;) {
        if (order == OPEN || order == OPEN_AND_RECORD)
            open_gate(gate);
        if (order == RECORD || order == OPEN_AND_RECORD) {
            gate = hold(fixture.queue);
            record(event, fixture.queue);
        }
        if (order == RELEASE)
            EXPECT_OK(EXTENSION(clReleaseTimerEventJETCL)(event));
        /* The child answers in its place, and stays until the test has ended. */
        if (order == FORK && fork() != 0)
            continue;
        ck_assert_int_eq(write(socket, &order, 1), 1);
    }
    _exit(0);
}

static cl_timer_event_jetcl start_owner(cl_timer_event_flags_jetcl flags)
{
    int sockets[2];
    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, sockets), 0);
    owner.process = fork();
    ck_assert_int_ge(owner.process, 0);
    close(sockets[owner.process != 0]);
    if (owner.process == 0)
        serve(sockets[1], flags);
    owner.socket = sockets[0];
    open_fixture();
    int descriptor = pass_descriptor(owner.socket, -1);
    cl_timer_event_jetcl event = import(descriptor);
    ck_assert_int_eq(close(descriptor), 0);
    return event;
}

static void tell_owner(char order)
{
    ck_assert_int_eq(write(owner.socket, &order, 1), 1);
    ck_assert_int_eq(read(owner.socket, &order, 1), 1);
}

static void kill_owner(void)
{
    ck_assert_int_eq(kill(owner.process, SIGKILL), 0);
    ck_assert_int_eq(waitpid(owner.process, NULL, 0), owner.process);
}

static void *act_on_sleep(void *argument)
{
    await_sleep(getpid(), SYS_fcntl);
    (*(void (**)(void))argument)();
    return NULL;
}

/* The action comes only once the wait sleeps in the kernel, where it uses no CPU. */
static cl_int synchronize_during(cl_timer_event_jetcl event, void (*action)(void))
{
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, act_on_sleep, (void *)&action), 0);
    cl_int result = synchronize(event);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    return result;
}

static void open_owners_gate(void)
{
    tell_owner(OPEN);
}

static void open_and_record_again(void)
{
    tell_owner(OPEN_AND_RECORD);
}

TEST_BARE(follows_each_record_of_another_process)
{
    cl_timer_event_jetcl event = start_owner(0);
    cl_timer_event_jetcl start = make_timer_event(0);
    double milliseconds;
    record(start, fixture.queue);
    EXPECT_OK(query(event));
    EXPECT_OK(synchronize(event));
    EXPECT_ERROR(CL_TIMER_NOT_RECORDED_JETCL, elapsed(start, event, &milliseconds));

    for (int round = 0; round < 3; round++) {
        tell_owner(RECORD);
        EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(event));
        cl_ulong before = now();
        record(start, fixture.queue);
        EXPECT_OK(synchronize_during(event, open_owners_gate));
        EXPECT_OK(query(event));
        EXPECT_OK(elapsed(start, event, &milliseconds));
        ck_assert_double_gt(milliseconds, 0);
        ck_assert_double_le(milliseconds * 1e6, (double)(now() - before));
    }
}

TEST_BARE(misses_no_record_that_another_follows_at_once)
{
    cl_timer_event_jetcl event = start_owner(CL_TIMER_EVENT_BLOCKING_SYNC_JETCL);
    tell_owner(RECORD);
    EXPECT_OK(synchronize_during(event, open_and_record_again));
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(event));
}

TEST_BARE(has_the_owners_flags_and_cannot_be_recorded)
{
    cl_timer_event_jetcl event = start_owner(CL_TIMER_EVENT_DISABLE_TIMING_JETCL);
    double milliseconds;
    EXPECT_ERROR(CL_TIMER_TIMING_DISABLED_JETCL, elapsed(event, event, &milliseconds));
    EXPECT_ERROR(CL_INVALID_OPERATION, EXTENSION(clRecordTimerEventJETCL)(event, fixture.queue));
}

TEST_BARE(holds_up_a_queue_of_another_process)
{
    cl_timer_event_jetcl event = start_owner(0);
    ck_assert_int_eq(status_of(enqueue_wait(fixture.queue, event)), CL_COMPLETE);
    tell_owner(RECORD);
    cl_event first[] = {enqueue_wait(fixture.queue, event), enqueue_wait(make_queue(0), event)};
    ck_assert_int_eq(status_of(first[0]), CL_QUEUED);
    tell_owner(OPEN_AND_RECORD);
    cl_event second = enqueue_wait(fixture.queue, event);
    EXPECT_OK(EXTENSION(clReleaseTimerEventJETCL)(event));
    EXPECT_OK(clWaitForEvents(2, first));
    ck_assert_int_eq(status_of(second), CL_QUEUED);
    tell_owner(OPEN);
    EXPECT_OK(clWaitForEvents(1, &second));
}

DEFINE_TEST(ends_a_wait_with_an_error_if_the_owner_dies, 2, false)
{
    cl_timer_event_jetcl event = start_owner(0);
    tell_owner(RECORD);
    if (iteration == 1)
        tell_owner(FORK);
    cl_event barrier = enqueue_wait(fixture.queue, event);
    EXPECT_ERROR(CL_TIMER_OWNER_LOST_JETCL, synchronize_during(event, kill_owner));
    EXPECT_CONTAINS(take_messages(), "owner died");
    EXPECT_ERROR(CL_TIMER_OWNER_LOST_JETCL, query(event));
    EXPECT_ERROR(CL_TIMER_OWNER_LOST_JETCL, synchronize(event));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, clFinish(fixture.queue));
    EXPECT_ERROR(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &barrier));
}

TEST_BARE(stays_ready_after_the_owner_dies)
{
    cl_timer_event_jetcl event = start_owner(0);
    tell_owner(RECORD);
    tell_owner(OPEN);
    kill_owner();
    EXPECT_OK(query(event));
    EXPECT_OK(synchronize(event));
}

TEST_BARE(finishes_a_record_of_an_event_that_the_owner_released)
{
    cl_timer_event_jetcl event = start_owner(0);
    tell_owner(RECORD);
    tell_owner(RELEASE);
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(event));
    EXPECT_OK(synchronize_during(event, open_owners_gate));
}

static void ignore_signal(int number)
{
    (void)number;
}

static pthread_t waiting_thread;

static void interrupt_and_open(void)
{
    ck_assert_int_eq(pthread_kill(waiting_thread, SIGUSR1), 0);
    await_sleep(getpid(), SYS_fcntl);
    open_owners_gate();
}

TEST_BARE(waits_on_through_a_signal)
{
    cl_timer_event_jetcl event = start_owner(0);
    ck_assert_int_eq(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = ignore_signal}, NULL), 0);
    waiting_thread = pthread_self();
    tell_owner(RECORD);
    EXPECT_OK(synchronize_during(event, interrupt_and_open));
    EXPECT_OK(query(event));
}

TEST_BARE(leaves_the_hosts_signals_to_the_host)
{
    cl_timer_event_jetcl event = start_owner(0);
    tell_owner(RECORD);
    cl_event barrier = enqueue_wait(fixture.queue, event);

    /* If the thread that waits for the owner took this, it would end the process. */
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    ck_assert_int_eq(pthread_sigmask(SIG_BLOCK, &signals, NULL), 0);
    ck_assert_int_eq(kill(getpid(), SIGTERM), 0);
    tell_owner(OPEN);
    EXPECT_OK(clWaitForEvents(1, &barrier));
    ck_assert_int_eq(sigwaitinfo(&signals, NULL), SIGTERM);
}

TEST(follows_the_parent_in_a_forked_child)
{
    cl_timer_event_jetcl event = make_timer_event(CL_TIMER_EVENT_INTERPROCESS_JETCL);
    cl_event gate = hold(fixture.queue);
    record(event, fixture.queue);
    pid_t child = fork();
    if (child == 0)
        _exit(EXTENSION(clRecordTimerEventJETCL)(event, NULL) != CL_INVALID_OPERATION ||
              synchronize(event) != CL_SUCCESS);
    await_sleep(child, SYS_fcntl);
    open_gate(gate);
    int status;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_int_eq(status, 0);
}

/* A bit for each of the first descriptors that is open and has all of `flags`. */
static uint64_t descriptors_with(int flags)
{
    uint64_t found = 0;
    for (int descriptor = 0; descriptor < 64; descriptor++) {
        int present = fcntl(descriptor, F_GETFD);
        found |= (uint64_t)(present >= 0 && (present & flags) == flags) << descriptor;
    }
    return found;
}

TEST(leaves_the_hosts_descriptors_alone)
{
    ck_assert_int_eq(close(STDIN_FILENO), 0);
    uint64_t before = descriptors_with(0);
    make_timer_event(0);
    ck_assert_uint_eq(descriptors_with(0), before);

    cl_timer_event_jetcl event = make_timer_event(CL_TIMER_EVENT_INTERPROCESS_JETCL);
    cl_event gate = hold(fixture.queue);
    record(event, fixture.queue);
    int descriptor = export(event);
    cl_timer_event_jetcl imported = import(descriptor);
    uint64_t added = descriptors_with(0) & ~before;
    ck_assert_uint_eq(added & (1 << STDIN_FILENO), 0);
    ck_assert_uint_eq(added & ~descriptors_with(FD_CLOEXEC), 0);

    EXPECT_OK(EXTENSION(clReleaseTimerEventJETCL)(event));
    ck_assert_int_eq(close(descriptor), 0);
    EXPECT_ERROR(CL_TIMER_NOT_READY_JETCL, query(imported));
    open_gate(gate);
    EXPECT_OK(query(imported));
    EXPECT_OK(EXTENSION(clReleaseTimerEventJETCL)(imported));
    ck_assert_uint_eq(descriptors_with(0), before);
}

TEST(spares_files_that_took_the_numbers_of_its_descriptors)
{
    int file = open("file", O_RDWR | O_CREAT, 0600);
    uint64_t before = descriptors_with(0);
    cl_timer_event_jetcl event = make_timer_event(CL_TIMER_EVENT_INTERPROCESS_JETCL);
    uint64_t with_event = descriptors_with(0);
    for (uint64_t added = with_event & ~before; added; added &= added - 1)
        ck_assert_int_ge(dup2(file, __builtin_ctzll(added)), 0);

    EXPECT_ERROR(CL_OUT_OF_RESOURCES, EXTENSION(clRecordTimerEventJETCL)(event, fixture.queue));
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, EXTENSION(clExportTimerEventJETCL)(event, &file));
    EXPECT_OK(EXTENSION(clReleaseTimerEventJETCL)(event));
    ck_assert_uint_eq(descriptors_with(0), with_event);
}

TEST(reports_a_lack_of_descriptors)
{
    cl_timer_event_jetcl event = make_timer_event(CL_TIMER_EVENT_INTERPROCESS_JETCL);
    int descriptor = export(event);
    struct rlimit limit;
    ck_assert_int_eq(getrlimit(RLIMIT_NOFILE, &limit), 0);
    limit.rlim_cur = descriptor + 2;
    ck_assert_int_eq(setrlimit(RLIMIT_NOFILE, &limit), 0);

    /* There is room for one, which a failed creation gives back. */
    EXPECT_CREATE_ERROR(CL_OUT_OF_RESOURCES, EXTENSION(clCreateTimerEventJETCL), fixture.context,
                        CL_TIMER_EVENT_INTERPROCESS_JETCL);
    export(event);
    EXPECT_ERROR(CL_OUT_OF_RESOURCES, EXTENSION(clExportTimerEventJETCL)(event, &descriptor));
    EXPECT_CREATE_ERROR(CL_OUT_OF_RESOURCES, EXTENSION(clImportTimerEventJETCL), fixture.context, descriptor);
    ck_assert_int_eq(close(descriptor), 0);
}

TEST(refuses_what_is_not_an_interprocess_event)
{
    clImportTimerEventJETCL_fn import_function = EXTENSION(clImportTimerEventJETCL);
    int descriptor = -1;
    EXPECT_ERROR(CL_INVALID_OPERATION, EXTENSION(clExportTimerEventJETCL)(make_timer_event(0), &descriptor));
    EXPECT_ERROR(CL_INVALID_TIMER_EVENT_JETCL, EXTENSION(clExportTimerEventJETCL)(NULL, &descriptor));
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, import_function, fixture.context, -1);

    descriptor = memfd_create("zeros", MFD_ALLOW_SEALING);
    ck_assert_int_eq(ftruncate(descriptor, 4096), 0);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, import_function, fixture.context, descriptor);
    ck_assert_int_eq(fcntl(descriptor, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL), 0);
    EXPECT_CREATE_ERROR(CL_INVALID_VALUE, import_function, fixture.context, descriptor);
    EXPECT_CREATE_ERROR(CL_INVALID_CONTEXT, import_function, NULL, descriptor);
    ck_assert_int_eq(close(descriptor), 0);
}
