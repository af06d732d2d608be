#include "source.h"

#include "report.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

enum {
    NAME_BYTES = 128,
    NONCE_BYTES = 128
};

char *source_load(const char *name)
{
    char path[sizeof KERNEL_DIR + NAME_BYTES];
    snprintf(path, sizeof path, "%s/%s.cl", KERNEL_DIR, name);
    FILE *file = fopen(path, "rb");
    struct stat info;
    if (!file || fstat(fileno(file), &info) != 0)
        fail("cannot open %s", path);
    size_t bytes = (size_t)info.st_size;
    char *source = allocate(bytes + 1);
    if (fread(source, 1, bytes, file) != bytes)
        fail("cannot read %s", path);
    fclose(file);
    return source;
}

char *source_with_nonce(const char *source, uint64_t nonce)
{
    size_t bytes = strlen(source) + NONCE_BYTES;
    char *text = allocate(bytes);
    snprintf(text, bytes, "%s\n__constant ulong nonce_%" PRIu64 " = %" PRIu64 "UL;\n", source, nonce, nonce);
    return text;
}
