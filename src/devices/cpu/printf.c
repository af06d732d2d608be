#include "devices/cpu/printf.h"

#include "abi/printf_arguments.h"
#include "support/arith.h"
#include "support/bytes.h"

#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum {
    /* The longest "%[flags][width][.precision]" that is accepted. */
    MAX_PREFIX_LENGTH = 32,
    /* A wider field is taken for a mistake, rather than given gigabytes. */
    MAX_FIELD_DIGITS = 6,
};

/* %[flags][width][.precision][vector][length]conversion */
struct specifier {
    const char *start;
    size_t prefix_length; /* up to the vector part */
    unsigned long element_count;
    size_t element_size; /* 0 without a length modifier */
    char conversion;
};

static const struct {
    const char *text;
    size_t size;
} length_modifiers[] = {{"hh", 1}, {"hl", 4}, {"h", 2}, {"ll", 8}, {"l", 8}, {"z", 8}, {"t", 8}};

static const char digits[] = "0123456789";

/* Reads from the percent sign to just after the conversion. */
static bool read_specifier(const char **format, struct specifier *specifier)
{
    *specifier = (struct specifier){.start = *format, .element_count = 1};
    const char *at = *format + 1;
    at += strspn(at, "-+ #0");
    size_t width_digits = strspn(at, digits);
    at += width_digits;
    size_t precision_digits = *at == '.' ? strspn(++at, digits) : 0;
    at += precision_digits;
    specifier->prefix_length = (size_t)(at - *format);

    if (*at == 'v') {
        specifier->element_count = strtoul(++at, NULL, 10);
        at += strspn(at, digits);
    }
    for (size_t i = 0; i < JET_COUNT(length_modifiers) && !specifier->element_size; i++) {
        if (strncmp(at, length_modifiers[i].text, strlen(length_modifiers[i].text)) == 0) {
            specifier->element_size = length_modifiers[i].size;
            at += strlen(length_modifiers[i].text);
        }
    }
    specifier->conversion = *at;
    *format = *at ? at + 1 : at;
    return *at && specifier->prefix_length <= MAX_PREFIX_LENGTH &&
           jet_max(width_digits, precision_digits) <= MAX_FIELD_DIGITS;
}

/* Has the C library print one value. */
static void print_value(struct jet_bytes *text, const struct specifier *specifier, const char *length, ...)
{
    char format[MAX_PREFIX_LENGTH + sizeof "lld"];
    snprintf(format, sizeof format, "%.*s%s%c", (int)specifier->prefix_length, specifier->start, length,
             specifier->conversion);
    va_list value;
    va_start(value, length);
    jet_bytes_vprintf(text, format, value);
    va_end(value);
}

static double floating_value(uint64_t bits, size_t size)
{
    union {
        uint64_t bits;
        _Float16 half;
        float single;
        double whole;
    } value = {bits};
    if (size == sizeof value.half)
        return value.half;
    return size == sizeof(float) ? value.single : value.whole;
}

static void print_integer(struct jet_bytes *text, const struct specifier *specifier, uint64_t bits,
                          size_t size)
{
    /* A scalar was promoted to int, so the modifier says how much of it counts. */
    if (specifier->element_size || specifier->element_count == 1)
        size = jet_min(size, specifier->element_size ? specifier->element_size : sizeof(int32_t));
    unsigned unused = 8 * (sizeof bits - size);
    if (strchr("di", specifier->conversion))
        print_value(text, specifier, "ll", (long long)(bits << unused) >> unused);
    else
        print_value(text, specifier, "ll", (unsigned long long)(bits << unused >> unused));
}

static bool print_element(struct jet_bytes *text, const struct specifier *specifier,
                          struct jet_printf_header header, const char *element)
{
    uint64_t bits = 0;
    memcpy(&bits, element, header.element_size);
    bool is_floating = header.kind == JET_PRINTF_FLOATING;

    if (strchr("aAeEfFgG", specifier->conversion) && is_floating)
        print_value(text, specifier, "", floating_value(bits, header.element_size));
    else if (strchr("diouxX", specifier->conversion) && !is_floating)
        print_integer(text, specifier, bits, header.element_size);
    else if (specifier->conversion == 'c' && header.kind == JET_PRINTF_INTEGER)
        print_value(text, specifier, "", (int)bits);
    else if ((specifier->conversion == 'p' && !is_floating) ||
             (specifier->conversion == 's' && header.kind == JET_PRINTF_POINTER))
        print_value(text, specifier, "", (const void *)(uintptr_t)bits);
    else
        return false;
    return true;
}

/* Moves `arguments` past the one that it prints. */
static bool print_argument(struct jet_bytes *text, const struct specifier *specifier, const char **arguments)
{
    struct jet_printf_header header;
    memcpy(&header, *arguments, sizeof header);
    if (header.kind == JET_PRINTF_END)
        return false;
    const char *elements = *arguments + sizeof header;
    *arguments = elements + jet_round_up((size_t)header.element_size * header.element_count, sizeof header);
    if (header.element_count != specifier->element_count || header.element_size > sizeof(uint64_t))
        return false;

    for (size_t i = 0; i < header.element_count; i++) {
        jet_bytes_append(text, ",", i > 0);
        if (!print_element(text, specifier, header, elements + i * header.element_size))
            return false;
    }
    return true;
}

/* A specifier that cannot be followed is printed as it stands, so that the programmer sees it. */
static bool print_all(struct jet_bytes *text, const char *format, const char *arguments)
{
    bool valid = true;
    for (const char *percent; text->size <= JET_PRINTF_LIMIT && (percent = strchr(format, '%'));) {
        jet_bytes_append(text, format, (size_t)(percent - format));
        format = percent;
        struct specifier specifier;
        bool readable = read_specifier(&format, &specifier);
        if (specifier.conversion == '%') {
            jet_bytes_append(text, "%", 1);
        } else if (!readable || !print_argument(text, &specifier, &arguments)) {
            jet_bytes_append(text, percent, (size_t)(format - percent));
            valid = false;
        }
    }
    jet_bytes_append(text, format, strlen(format));
    if (text->size <= JET_PRINTF_LIMIT)
        return valid;
    text->size = JET_PRINTF_LIMIT;
    jet_bytes_printf(text, "\n[cut at printf's limit of %d bytes]\n", JET_PRINTF_LIMIT);
    return false;
}

static bool write_all(int descriptor, const char *data, size_t size)
{
    for (ssize_t done; size > 0; data += done, size -= (size_t)done)
        if ((done = TEMP_FAILURE_RETRY(write(descriptor, data, size))) < 0)
            return false;
    return true;
}

/* A stream takes either bytes or wide characters, and its first use decides. That is left to the application.
 */
static bool put(const struct jet_bytes *text)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    flockfile(stdout);
    bool written = fwide(stdout, 0) < 0 || fileno(stdout) < 0
                       ? fwrite(text->data, 1, text->size, stdout) == text->size
                       : fflush(stdout) == 0 && write_all(fileno(stdout), text->data, text->size);
    funlockfile(stdout);
    pthread_setcancelstate(cancel_state, NULL);
    return written;
}

int jet_cpu_printf(const char *format, const void *arguments)
{
    locale_t neutral = format ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (!neutral)
        return -1;
    locale_t previous = uselocale(neutral);
    struct jet_bytes text = {0};
    bool valid = print_all(&text, format, arguments);
    uselocale(previous);
    freelocale(neutral);

    bool written = !text.out_of_memory && put(&text);
    jet_bytes_free(&text);
    return valid && written ? 0 : -1;
}

void jet_cpu_printf_flush(void)
{
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    fflush(stdout);
    pthread_setcancelstate(cancel_state, NULL);
}
