#include "source.h"

#include "report.h"

#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum {
    NONCE_BYTES = 128
};

static char *load(const char *directory, const char *name, const char *ending, size_t *bytes)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s.%s", directory, name, ending);
    FILE *file = fopen(path, "rb");
    struct stat info;
    if (!file || fstat(fileno(file), &info) != 0)
        fail("cannot open %s", path);
    *bytes = (size_t)info.st_size;
    char *source = allocate(*bytes + 1);
    if (fread(source, 1, *bytes, file) != *bytes)
        fail("cannot read %s", path);
    fclose(file);
    return source;
}

char *source_load(const char *name)
{
    size_t bytes;
    return load(KERNEL_DIR, name, "cl", &bytes);
}

char *source_load_spirv(const char *name, size_t *bytes)
{
    const char *directory = getenv("YARDSTICK_SPIRV");
    return directory && *directory ? load(directory, name, "spv", bytes) : NULL;
}

char *source_with_nonce(const char *source, uint64_t nonce)
{
    size_t bytes = strlen(source) + NONCE_BYTES;
    char *text = allocate(bytes);
    snprintf(text, bytes, "%s\n__constant ulong nonce_%" PRIu64 " = %" PRIu64 "UL;\n", source, nonce, nonce);
    return text;
}
