#include "jit/includes.h"

#include "formats/digest.h"
#include "jit/file.h"

#include <errno.h>
#include <string.h>

/* Writes the path with a slash after each part, and without its "." parts and the parts that ".." undoes. */
static void normalize(const char *path, struct jet_bytes *normal)
{
    jet_bytes_append(normal, "/", *path == '/');
    size_t depth = 0;
    for (size_t length; *(path += strspn(path, "/")) && !normal->out_of_memory; path += length) {
        length = strcspn(path, "/");
        bool is_parent = length == 2 && strncmp(path, "..", 2) == 0;
        if (is_parent && depth > 0) {
            const char *slash = memrchr(normal->data, '/', normal->size - 1);
            normal->size = slash ? (size_t)(slash + 1 - normal->data) : 0;
            normal->data[normal->size] = '\0';
            depth--;
        } else if (length > 1 || *path != '.') {
            jet_bytes_printf(normal, "%.*s/", (int)length, path);
            depth += !is_parent;
        }
    }
}

static bool read_embedded(const struct jet_includes *includes, const char *path, struct jet_bytes *text,
                          uint64_t *identity)
{
    struct jet_bytes wanted = {0};
    normalize(path, &wanted);
    bool found = false;
    for (size_t i = 0; i < includes->header_count && !found; i++) {
        struct jet_bytes name = {0};
        normalize(includes->headers[i].name, &name);
        text->out_of_memory |= wanted.out_of_memory || name.out_of_memory;
        found = strcmp(jet_bytes_text(&name), jet_bytes_text(&wanted)) == 0;
        if (found) {
            jet_bytes_append(text, includes->headers[i].text, includes->headers[i].size);
            *identity = UINT64_MAX - i;
        }
        jet_bytes_free(&name);
    }
    jet_bytes_free(&wanted);
    return found;
}

static bool read_include(const struct jet_includes *includes, const char *path, struct jet_bytes *text,
                         uint64_t *identity)
{
    if (includes->header_count > 0 && read_embedded(includes, path, text, identity))
        return true;
    struct stat status = {0};
    errno = 0;
    if (!jet_file_read(path, text, &status)) {
        /* If that counted as a missing file, another of its name could be taken. */
        text->out_of_memory |= errno == EMFILE || errno == ENFILE || errno == ENOMEM;
        if (!jet_file_is_too_large(&status))
            return false;
        jet_bytes_printf(text, "#error this file is larger than the limit of %d MiB\n", JET_MAX_SOURCE_MIB);
    }
    const uint64_t place[] = {status.st_dev, status.st_ino};
    *identity = jet_digest_of(place, sizeof place).words[0];
    return true;
}

static struct jet_digest digest_of_file(bool found, const struct jet_bytes *text)
{
    return found ? jet_digest_of(jet_bytes_text(text), text->size) : (struct jet_digest){0};
}

void jet_includes_read(struct jet_includes *includes, const char *path, struct jet_bytes *answer)
{
    struct jet_bytes text = {0};
    uint64_t identity;
    bool found = read_include(includes, path, &text, &identity);
    if (found) {
        jet_write_number(answer, identity);
        jet_write_blob(answer, text.data, text.size);
    }
    answer->out_of_memory |= text.out_of_memory;
    jet_write_text(&includes->record, path);
    jet_write_digest(&includes->record, digest_of_file(found, &text));
    includes->uses_clock |= jet_mentions_clock(&text);
    jet_bytes_free(&text);
}

bool jet_includes_unchanged(const struct jet_includes *includes, struct jet_blob record)
{
    struct jet_reader reader = {.next = record.data, .left = record.size};
    bool unchanged = true;
    while (unchanged && reader.left > 0) {
        struct jet_bytes text = {0};
        uint64_t identity;
        bool found = read_include(includes, jet_read_blob(&reader).data, &text, &identity);
        unchanged = jet_digest_equal(jet_read_digest(&reader), digest_of_file(found, &text)) &&
                    !reader.failed && !text.out_of_memory;
        jet_bytes_free(&text);
    }
    return unchanged;
}

bool jet_mentions_clock(const struct jet_bytes *text)
{
    return memmem(jet_bytes_text(text), text->size, "__DATE__", strlen("__DATE__")) ||
           memmem(jet_bytes_text(text), text->size, "__TIME", strlen("__TIME"));
}
