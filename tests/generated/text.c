#include "text.h"

#include "support/bytes.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <string.h>

static char arena[32 << 20];
static size_t used;

const char *text(const char *format, ...)
{
    char *start = arena + used;
    va_list arguments;
    va_start(arguments, format);
    used += (size_t)vsnprintf(start, sizeof arena - used, format, arguments) + 1;
    va_end(arguments);
    if (used >= sizeof arena)
        errx(2, "a case needs more than %zu bytes of text", sizeof arena);
    return start;
}

void forget_texts(void)
{
    used = 0;
}

const char *joined(const char *list, const char *item)
{
    return text("%s%s%s", list, *list ? ", " : "", item);
}

static bool is_in_identifier(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

bool mentions(const char *source, const char *identifier)
{
    for (const char *at = source; (at = strstr(at, identifier)); at++)
        if ((at == source || !is_in_identifier(at[-1])) && !is_in_identifier(at[strlen(identifier)]))
            return true;
    return false;
}

const char *indented(const char *source)
{
    struct jet_bytes lines = {0};
    int level = 0;
    for (const char *end; (end = strchr(source, '\n')); source = end + 1) {
        level -= *source == '}';
        jet_bytes_printf(&lines, "%*s%.*s\n", 4 * level, "", (int)(end - source), source);
        level += end > source && end[-1] == '{';
    }
    const char *result = text("%s", jet_bytes_text(&lines));
    jet_bytes_free(&lines);
    return result;
}
