/*
 * Make a C++ kernel's name short enough to read. SYCL names a kernel after the type of its lambda, which its
 * library wraps in templates, and demangled that can take thousands of characters:
 *
 *     typeinfo name for sycl::_V1::detail::RoundedRangeKernel<sycl::_V1::item<1, true>, 1,
 *         main::'lambda0'(sycl::_V1::id<1>)>
 *     =>  main::lambda#2 [RoundedRangeKernel]
 */
#include "compiler/frontend/frontend.h"
#include "compiler/llvm/linking.h"
#include "support/arith.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* In a longer name, the arguments of templates are left out. */
    MAX_LENGTH = 80,
};

static bool skip(const char **text, const char *prefix)
{
    bool found = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += found ? strlen(prefix) : 0;
    return found;
}

/* From an opening bracket to just after its partner. */
static const char *after_brackets(const char *text)
{
    int depth = 0;
    do
        depth += (*text == '(' || *text == '<') - (*text == ')' || *text == '>');
    while (*++text && depth > 0);
    return text;
}

/* Leaves out parameters, call operators and anonymous namespaces, and numbers lambdas from 1. */
static void append_plain(const char *text, struct jet_bytes *plain)
{
    while (*text) {
        if (skip(&text, "(anonymous namespace)::") || skip(&text, " const"))
            continue;
        if (skip(&text, "::operator()")) {
            text = *text == '<' ? after_brackets(text) : text;
        } else if (skip(&text, "'lambda")) {
            char *end;
            unsigned long number = strtoul(text, &end, 10);
            jet_bytes_printf(plain, "lambda#%lu", end == text ? 1 : number + 2);
            text = end + (*end == '\'');
        } else if (*text == '(') {
            text = after_brackets(text);
        } else {
            jet_bytes_append(plain, text++, 1);
        }
    }
}

/* The end of the qualified name at `text`. */
static const char *end_of_name(const char *text)
{
    while (*text && !strchr(",>", *text))
        text = *text == '<' ? after_brackets(text) : text + 1;
    return text;
}

/* A function comes after its result's type. */
static const char *after_type(const char *text)
{
    const char *end = end_of_name(text);
    const char *start = text;
    while (text < end) {
        start = *text == ' ' ? text + 1 : start;
        text = *text == '<' ? after_brackets(text) : text + 1;
    }
    return start;
}

static bool is_of_library(const char *name)
{
    return skip(&name, "sycl::") || skip(&name, "Kokkos::") || skip(&name, "std::") ||
           skip(&name, "oneapi::");
}

static bool is_of_user(const char *name)
{
    static const char *const keywords[] = {"bool", "char",  "double",   "false", "float", "int",
                                           "long", "short", "_Float16", "true",  "void"};
    for (size_t i = 0; i < JET_COUNT(keywords); i++) {
        const char *rest = name;
        if (skip(&rest, keywords[i]) && strchr(",>*& [", *rest))
            return false;
    }
    return (isalpha((unsigned char)*name) || *name == '_') && !is_of_library(name);
}

/* The first argument of a template, at any depth, that the user named. NULL if there is none. */
static const char *find_users_name(const char *name)
{
    for (const char *at = name; (at = strpbrk(at, "<,")); at++) {
        const char *argument = after_type(at + 1 + (at[1] == ' '));
        if (is_of_user(argument))
            return argument;
    }
    return NULL;
}

static void append_name(const char *name, struct jet_bytes *text)
{
    const char *end = end_of_name(name);
    bool is_long = end - name > MAX_LENGTH;
    while (name < end) {
        if (is_long && *name == '<') {
            jet_bytes_printf(text, "<...>");
            name = after_brackets(name);
        } else {
            jet_bytes_append(text, name++, 1);
        }
    }
}

/* Appends the name of the outermost template, without its namespaces. */
static void append_wrapper(const char *name, struct jet_bytes *text)
{
    size_t length = strcspn(name, "<");
    const char *colon = memrchr(name, ':', length);
    const char *start = colon ? colon + 1 : name;
    jet_bytes_printf(text, " [%.*s]", (int)(name + length - start), start);
}

void jet_frontend_append_display_name(const char *symbol, struct jet_bytes *text)
{
    char *demangled = jet_demangle(symbol);
    if (!demangled)
        return;
    const char *whole = demangled;
    skip(&whole, "typeinfo name for ");
    struct jet_bytes plain = {0};
    append_plain(whole, &plain);
    free(demangled);

    const char *name = after_type(jet_bytes_text(&plain));
    const char *users_name = is_of_library(name) ? find_users_name(name) : NULL;
    append_name(users_name ? users_name : name, text);
    if (users_name)
        append_wrapper(name, text);
    jet_bytes_free(&plain);
}
