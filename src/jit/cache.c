#include "jit/cache.h"

#include "jit/file.h"
#include "support/arith.h"
#include "support/settings.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    /* The folder is listed only after this much has been written, and is then cut to leave room for as much.
     */
    TRIM_INTERVAL = 32 << 20,
    BLOCK_SIZE = 4096,
    NAME_LENGTH = 32,
    SUFFIX_SIZE = sizeof ".XXXXXX",
};

struct entry {
    char name[NAME_LENGTH + SUFFIX_SIZE];
    time_t last_use;
    size_t size;
};

bool jet_cache_find_folder(char folder[JET_CACHE_FOLDER_SIZE])
{
    if (!jet_setting(JET_SETTING_CACHE))
        return false;
    const char *cache_home = jet_setting(JET_SETTING_CACHE_HOME);
    const char *home = jet_setting(JET_SETTING_HOME);
    if (cache_home && cache_home[0] == '/')
        return snprintf(folder, JET_CACHE_FOLDER_SIZE, "%s/jetcl", cache_home) < JET_CACHE_FOLDER_SIZE;
    return home && home[0] == '/' &&
           snprintf(folder, JET_CACHE_FOLDER_SIZE, "%s/.cache/jetcl", home) < JET_CACHE_FOLDER_SIZE;
}

static void write_entry_path(char path[PATH_MAX], const char *folder, struct jet_digest key,
                             const char *suffix)
{
    snprintf(path, PATH_MAX, "%.*s/%016" PRIx64 "%016" PRIx64 "%s", JET_CACHE_FOLDER_SIZE, folder,
             key.words[0], key.words[1], suffix);
}

bool jet_cache_load(struct jet_digest key, struct jet_bytes *file, struct jet_reader *contents)
{
    char folder[JET_CACHE_FOLDER_SIZE];
    char path[PATH_MAX];
    if (!jet_cache_find_folder(folder))
        return false;
    write_entry_path(path, folder, key, "");

    /* Entries hold machine code, so another user's are not to be trusted. */
    struct stat status;
    if (!jet_file_read(path, file, &status) || (status.st_uid != geteuid() && status.st_uid != 0))
        return false;
    *contents = jet_reader_of(file);
    jet_read_checksum(contents);
    return jet_digest_equal(jet_read_digest(contents), key) && !contents->failed;
}

static int compare_newest_first(const void *a, const void *b)
{
    time_t left = ((const struct entry *)a)->last_use;
    time_t right = ((const struct entry *)b)->last_use;
    return (left < right) - (left > right);
}

static const char *source_in(const char *folder, char path[PATH_MAX])
{
    snprintf(path, PATH_MAX, "%s/" JET_SOURCE_FILE, folder);
    return path;
}

/* Temporary files that a dying process left behind count as entries. */
static void list_entries(DIR *folder, struct jet_bytes *list)
{
    for (struct dirent *file; (file = readdir(folder));) {
        struct entry entry = {0};
        struct stat status;
        if (strspn(file->d_name, "0123456789abcdef") != NAME_LENGTH ||
            !memccpy(entry.name, file->d_name, '\0', sizeof entry.name) ||
            fstatat(dirfd(folder), entry.name, &status, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        if (S_ISDIR(status.st_mode))
            fstatat(dirfd(folder), source_in(entry.name, (char[PATH_MAX]){0}), &status, AT_SYMLINK_NOFOLLOW);
        entry.last_use = status.st_atime > status.st_mtime ? status.st_atime : status.st_mtime;
        entry.size = jet_round_up((size_t)status.st_size, BLOCK_SIZE);
        jet_bytes_append(list, &entry, sizeof entry);
    }
}

static bool remove_entry(DIR *folder, const char *name)
{
    char source[PATH_MAX];
    if (unlinkat(dirfd(folder), name, 0) == 0 || errno == ENOENT)
        return true;
    unlinkat(dirfd(folder), source_in(name, source), 0);
    return unlinkat(dirfd(folder), name, AT_REMOVEDIR) == 0;
}

struct jet_cache_usage jet_cache_trim(const char *path, size_t limit)
{
    struct jet_cache_usage left = {0};
    DIR *folder = opendir(path);
    if (!folder)
        return left;
    struct jet_bytes list = {0};
    list_entries(folder, &list);
    struct entry *entries = (struct entry *)list.data;
    size_t count = list.size / sizeof *entries;
    if (count > 0)
        qsort(entries, count, sizeof *entries, compare_newest_first);

    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += entries[i].size;
        if (total >= limit && remove_entry(folder, entries[i].name))
            continue;
        left.entries++;
        left.bytes += entries[i].size;
    }
    jet_bytes_free(&list);
    closedir(folder);
    return left;
}

/* All processes append a byte to one file for each block that they store, which needs no lock. */
static void count_and_trim(const char *folder, size_t size)
{
    static const char tally[TRIM_INTERVAL / BLOCK_SIZE];
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s/tally", JET_CACHE_FOLDER_SIZE, folder);
    int file = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
    if (file < 0)
        return;
    if (write(file, tally, jet_min(jet_divide_up(size, BLOCK_SIZE), sizeof tally)) >= 0 &&
        lseek(file, 0, SEEK_CUR) >= (off_t)sizeof tally && ftruncate(file, 0) == 0)
        jet_cache_trim(folder, JET_CACHE_SIZE_LIMIT - TRIM_INTERVAL);
    close(file);
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

static bool write_entry(const char *folder, struct jet_digest key, const char *suffix, struct jet_blob entry)
{
    char temporary[PATH_MAX];
    write_entry_path(temporary, folder, key, ".XXXXXX");
    if (access(folder, F_OK) != 0)
        make_folders(temporary);
    int file = mkostemp(temporary, O_CLOEXEC);
    if (file < 0)
        return false;

    char path[PATH_MAX];
    write_entry_path(path, folder, key, suffix);
    if (*suffix)
        make_folders(path);
    bool whole = write(file, entry.data, entry.size) == (ssize_t)entry.size;
    if (close(file) != 0 || !whole || rename(temporary, path) != 0) {
        unlink(temporary);
        return false;
    }
    count_and_trim(folder, entry.size);
    return true;
}

/* A write past the host's limit on file sizes would raise SIGXFSZ. */
static bool may_store(size_t size, char folder[JET_CACHE_FOLDER_SIZE])
{
    struct rlimit file_size;
    return size <= TRIM_INTERVAL && jet_cache_find_folder(folder) &&
           getrlimit(RLIMIT_FSIZE, &file_size) == 0 && file_size.rlim_cur >= JET_CACHE_SIZE_LIMIT;
}

void jet_cache_store(struct jet_digest key, const struct jet_bytes *contents)
{
    char folder[JET_CACHE_FOLDER_SIZE];
    if (contents->out_of_memory || !may_store(contents->size, folder))
        return;

    struct jet_bytes body = {0};
    jet_write_digest(&body, key);
    jet_bytes_append(&body, contents->data, contents->size);
    struct jet_bytes entry = {0};
    jet_write_checked(&entry, &body);
    if (!entry.out_of_memory)
        write_entry(folder, key, "", (struct jet_blob){entry.data, entry.size});
    jet_bytes_free(&entry);
    jet_bytes_free(&body);
}

bool jet_cache_store_source(const char *text, char folder[JET_SOURCE_FOLDER_SIZE])
{
    char cache[JET_CACHE_FOLDER_SIZE];
    char path[PATH_MAX];
    struct jet_blob source = {text, strlen(text)};
    if (!may_store(source.size, cache))
        return false;
    struct jet_digest key = jet_digest_of(source.data, source.size);
    write_entry_path(path, cache, key, "");
    return memccpy(folder, path, '\0', JET_SOURCE_FOLDER_SIZE) &&
           write_entry(cache, key, "/" JET_SOURCE_FILE, source);
}
