/* Runs llvm-spirv, whose input and outputs are files in memory, and reads its bitcode. */
#include "compiler/spirv/steps.h"
#include "formats/digest.h"

#include <errno.h>
#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAM_COUNT = STDERR_FILENO + 1,
    MAX_MESSAGE_LENGTH = 4000,
};

static _Noreturn void become_translator(const struct jet_spirv_job *job, const int streams[STREAM_COUNT])
{
    /* All of these outlast exec. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    alarm(job->seconds);
    for (int i = 0; i < STREAM_COUNT; i++)
        dup2(streams[i], i);
    /* Naming the functions in a crash report would take seconds. */
    setenv("LLVM_DISABLE_SYMBOLIZATION", "1", true);
    execl(job->translator, job->translator, "-r", "--spirv-target-env=CL2.0",
          "--spirv-gen-kernel-arg-name-md", "/proc/self/fd/0", "-o", "-", NULL);
    perror("cannot start it");
    _exit(EXIT_FAILURE);
}

static void report_failure(const struct jet_spirv_job *job, int status, int messages, struct jet_bytes *log)
{
    jet_bytes_printf(log, "%s cannot translate the SPIR-V", job->translator);
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
        jet_bytes_printf(log, " within the limit of %u s", job->seconds);
    else if (WIFSIGNALED(status))
        jet_bytes_printf(log, ": %s", sigdescr_np(WTERMSIG(status)));

    char text[MAX_MESSAGE_LENGTH + 1] = "";
    char *crash_report =
        pread(messages, text, MAX_MESSAGE_LENGTH, 0) > 0 ? strstr(text, "PLEASE submit") : NULL;
    if (crash_report)
        *crash_report = '\0';
    jet_bytes_printf(log, "\n%s", text);
}

static bool run(const struct jet_spirv_job *job, const struct jet_bytes *words,
                const int streams[STREAM_COUNT], struct jet_bytes *log)
{
    bool ready = streams[STDOUT_FILENO] >= 0 && streams[STDERR_FILENO] >= 0 &&
                 pwrite(streams[STDIN_FILENO], words->data, words->size, 0) == (ssize_t)words->size;
    pid_t child = ready ? fork() : -1;
    if (child == 0)
        become_translator(job, streams);
    int status;
    if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0) {
        jet_bytes_printf(log, "cannot start %s: %s\n", job->translator, strerrordesc_np(errno));
        return false;
    }
    if (status != 0)
        report_failure(job, status, streams[STDERR_FILENO], log);
    return status == 0;
}

/* NULL on failure. */
static LLVMMemoryBufferRef make_bitcode(const struct jet_spirv_job *job, const struct jet_bytes *words,
                                        struct jet_bytes *log)
{
    int streams[STREAM_COUNT];
    for (int i = 0; i < STREAM_COUNT; i++)
        streams[i] = memfd_create("llvm-spirv", MFD_CLOEXEC);
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", streams[STDOUT_FILENO]);
    LLVMMemoryBufferRef bitcode = NULL;
    char *message = NULL;
    if (run(job, words, streams, log) && LLVMCreateMemoryBufferWithContentsOfFile(path, &bitcode, &message))
        jet_bytes_printf(log, "cannot read the output of %s: %s\n", job->translator, message);
    LLVMDisposeMessage(message);
    for (int i = 0; i < STREAM_COUNT; i++)
        close(streams[i]);
    return bitcode;
}

LLVMModuleRef jet_spirv_translate(LLVMContextRef context, const struct jet_spirv_job *job,
                                  const struct jet_bytes *words, struct jet_bytes *log)
{
    /* Kept from a trial for the build that follows it. Requests come one at a time. */
    static LLVMMemoryBufferRef bitcode;
    static struct jet_digest source;

    struct jet_digest digest = jet_digest_of(words->data, words->size);
    if (!bitcode || !jet_digest_equal(digest, source)) {
        LLVMDisposeMemoryBuffer(bitcode);
        bitcode = make_bitcode(job, words, log);
        source = digest;
    }
    LLVMModuleRef module = NULL;
    if (bitcode && LLVMParseBitcodeInContext2(context, bitcode, &module))
        jet_bytes_printf(log, "cannot read the output of %s\n", job->translator);
    if (!module || !job->is_trial) {
        LLVMDisposeMemoryBuffer(bitcode);
        bitcode = NULL;
    }
    return module;
}
