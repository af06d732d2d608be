#include "tools/shared_file.h"

#include "support/arith.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

const struct jet_file_format jet_trace_format = {
    .head = "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
            "{\"ph\":\"M\",\"name\":\"version\",\"args\":{\"name\":\"JetCL " JET_VERSION "\"}}",
    .record_start = ",\n",
    .tail = "\n]}\n",
};

const struct jet_file_format jet_dot_format = {
    .head = "// Command buffers, as JetCL finalized them.\n",
    .record_start = "\ndigraph ",
    .tail = "\n// The end.\n",
};

/* The bytes whose locks say that someone is writing, and that someone has the file open. */
enum {
    WRITING,
    IN_USE,
};

enum {
    OPEN_FLAGS = O_CLOEXEC | O_NOCTTY | O_NONBLOCK,
};

/* Where the file system has no locks, a single process does well without. */
static void set_lock(int descriptor, off_t byte, short type)
{
    struct flock lock = {.l_type = type, .l_start = byte, .l_len = 1};
    while (fcntl(descriptor, F_OFD_SETLKW, &lock) != 0 && errno == EINTR) {
    }
}

static bool is_in_use(int descriptor)
{
    struct flock lock = {.l_type = F_WRLCK, .l_start = IN_USE, .l_len = 1};
    return fcntl(descriptor, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

/* Returns 0 or an errno. */
static int write_at(int descriptor, const char *data, size_t size, off_t offset)
{
    /* Going past this limit would kill the process. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)offset + size > limit.rlim_cur)
        return EFBIG;

    for (size_t done = 0; done < size;) {
        ssize_t count = pwrite(descriptor, data + done, size - done, offset + (off_t)done);
        if (count > 0)
            done += count;
        else if (count == 0 || errno != EINTR)
            return count == 0 ? EIO : errno;
    }
    return 0;
}

/* Where `text` last starts in the `size` bytes before `end`, or -1. */
static off_t find_last(int descriptor, const char *text, off_t end, size_t size)
{
    char block[4096];
    size_t length = strlen(text);
    for (off_t first = end - (off_t)jet_min(size, end); end - first >= (off_t)length;) {
        size_t count = jet_min(sizeof block, end - first);
        if (pread(descriptor, block, count, end - (off_t)count) != (ssize_t)count)
            return -1;
        for (size_t back = length; back <= count; back++)
            if (memcmp(block + count - back, text, length) == 0)
                return end - (off_t)back;
        end -= (off_t)(count - length + 1);
    }
    return -1;
}

static int add_locked(int descriptor, const struct jet_file_format *format, const char *records, size_t size)
{
    size_t tail_size = strlen(format->tail);
    off_t file_size = lseek(descriptor, 0, SEEK_END);
    if (file_size < 0)
        return errno;
    off_t end = find_last(descriptor, format->tail, file_size, tail_size);
    if (end < 0)
        end = find_last(descriptor, format->record_start, file_size, file_size);
    if (end < 0) {
        end = (off_t)strlen(format->head);
        int error = write_at(descriptor, format->head, end, 0);
        if (error)
            return error;
    }

    int error = write_at(descriptor, records, size, end);
    if (!error)
        error = write_at(descriptor, format->tail, tail_size, end + (off_t)size);
    if (error)
        write_at(descriptor, format->tail, tail_size, end);
    else
        end += (off_t)size;
    end += (off_t)tail_size;
    if (lseek(descriptor, 0, SEEK_END) > end && ftruncate(descriptor, end) != 0 && !error)
        return errno;
    return error;
}

static void unlock_and_close(int descriptor)
{
    set_lock(descriptor, WRITING, F_UNLCK); /* a child that was forked meanwhile would keep the lock */
    close(descriptor);
}

static int start_using(const struct jet_shared_file *file, int descriptor)
{
    if (!is_in_use(descriptor) && ftruncate(descriptor, 0) != 0)
        return errno;
    int error = add_locked(descriptor, file->format, "", 0);
    if (error)
        return error;
    /* Never written through: the application may close it and use its number for something else. */
    int held = open(file->path, O_RDONLY | OPEN_FLAGS);
    if (held < 0)
        return errno;
    set_lock(held, IN_USE, F_RDLCK);
    return 0;
}

const char *jet_shared_file_open(struct jet_shared_file *file, const char *path,
                                 const struct jet_file_format *format)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode))
        return "Not a regular file";
    int descriptor = open(path, O_RDWR | O_CREAT | OPEN_FLAGS, 0666);
    if (descriptor < 0)
        return strerror(errno);

    file->format = format;
    set_lock(descriptor, WRITING, F_WRLCK);
    int error = realpath(path, file->path) ? start_using(file, descriptor) : errno;
    unlock_and_close(descriptor);
    return error ? strerror(error) : NULL;
}

const char *jet_shared_file_add(const struct jet_shared_file *file, const char *records, size_t size)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int descriptor = open(file->path, O_RDWR | OPEN_FLAGS);
    int error = errno;
    if (descriptor >= 0) {
        set_lock(descriptor, WRITING, F_WRLCK);
        error = add_locked(descriptor, file->format, records, size);
        unlock_and_close(descriptor);
    }
    pthread_setcancelstate(cancel_state, NULL);
    return error ? strerror(error) : NULL;
}
