#include "formats/options.h"

#include "support/arith.h"

#include <string.h>

enum form {
    OURS,       /* Clang does not see it */
    CLANG,      /* Clang gets it as it is */
    LANGUAGE,   /* likewise, and it overrides an earlier one */
    PREFIX,     /* likewise, with any ending */
    WITH_VALUE, /* likewise, with a value that is joined to it or is the next word */
};

struct option {
    const char *name;
    enum form form;
    unsigned stages;
    unsigned flags;
};

enum {
    /* Programs pass one string to both steps, so a link takes these too, and ignores them. */
    COMPILE = JET_STAGE_COMPILE | JET_STAGE_LINK,
    LINK = JET_STAGE_LINK,
    RELAXED = JET_OPTION_UNSAFE_MATH | JET_OPTION_FLUSH_DENORMALS,
};

static const struct option known_options[] = {
    {"-D", WITH_VALUE, COMPILE, 0},
    {"-U", WITH_VALUE, COMPILE, 0},
    {"-I", WITH_VALUE, COMPILE, 0},
    {"-w", CLANG, COMPILE, JET_OPTION_NO_WARNINGS},
    {"-Werror", CLANG, COMPILE, JET_OPTION_WARNINGS_ARE_ERRORS},
    {"-W", PREFIX, COMPILE, 0},
    {"-g", OURS, COMPILE, JET_OPTION_DEBUG | JET_OPTION_FOR_DEBUGGER},
    {"-gembed-source", OURS, COMPILE, JET_OPTION_DEBUG},
    {"-gline-tables-only", OURS, COMPILE, JET_OPTION_LINES},
    {"-O0", OURS, COMPILE, JET_OPTION_OPT_DISABLE},
    {"-O1", OURS, COMPILE, 0},
    {"-O2", OURS, COMPILE, 0},
    {"-O3", OURS, COMPILE, 0},
    {"-cl-std=CL1.0", LANGUAGE, COMPILE, 0},
    {"-cl-std=CL1.1", LANGUAGE, COMPILE, 0},
    {"-cl-std=CL1.2", LANGUAGE, COMPILE, 0},
    {"-cl-std=CL2.0", LANGUAGE, COMPILE, 0},
    {"-cl-std=CL3.0", LANGUAGE, COMPILE, 0},
    {"-cl-std=CL3.1", LANGUAGE, COMPILE, JET_OPTION_LANGUAGE_3_1},
    {"-cl-std=CLC++", LANGUAGE, COMPILE, JET_OPTION_LANGUAGE_CXX},
    {"-cl-std=CLC++1.0", LANGUAGE, COMPILE, JET_OPTION_LANGUAGE_CXX},
    {"-cl-std=CLC++2021", LANGUAGE, COMPILE, JET_OPTION_LANGUAGE_CXX},
    {"-cl-opt-disable", OURS, COMPILE, JET_OPTION_OPT_DISABLE},
    {"-cl-kernel-arg-info", OURS, COMPILE, JET_OPTION_ARG_INFO},
    {"-cl-strict-aliasing", OURS, COMPILE, 0},
    {"-cl-uniform-work-group-size", CLANG, COMPILE, JET_OPTION_UNIFORM_GROUPS},
    {"-cl-single-precision-constant", CLANG, COMPILE, 0},
    {"-cl-fp32-correctly-rounded-divide-sqrt", OURS, COMPILE, 0},
    {"-cl-mad-enable", CLANG, COMPILE, 0},
    {"-cl-denorms-are-zero", OURS, COMPILE, JET_OPTION_FLUSH_DENORMALS},
    {"-cl-no-signed-zeros", CLANG, COMPILE, JET_OPTION_NO_SIGNED_ZEROS},
    {"-cl-no-signed-zeroes", OURS, LINK, 0}, /* as OpenCL 1.2 and 2.0 spell the link option */
    {"-cl-finite-math-only", CLANG, COMPILE, JET_OPTION_FINITE_MATH},
    {"-cl-unsafe-math-optimizations", CLANG, COMPILE, RELAXED},
    {"-cl-fast-relaxed-math", CLANG, COMPILE, RELAXED | JET_OPTION_FINITE_MATH},
    {"-cl-no-subgroup-ifp", OURS, COMPILE, 0},
    {"-create-library", OURS, LINK, JET_OPTION_CREATE_LIBRARY},
    {"-enable-link-options", OURS, LINK, JET_OPTION_ENABLE_LINK_OPTIONS},
};

static const char spaces[] = " \t\n\v\f\r";

/* A single quote groups only at the start of a word or of a value, so that -DLETTER='a' keeps its quotes. */
static bool opens_quote(const char *word, const char *at)
{
    return *at == '"' || (*at == '\'' && (at == word || (at == word + 2 && word[0] == '-')));
}

/* Appends each word and a NUL. False if a quote is left open. */
static bool split_words(const char *text, struct jet_bytes *words)
{
    for (text += strspn(text, spaces); *text; text += strspn(text, spaces)) {
        char quote = '\0';
        for (const char *word = text; *text && (quote || !strchr(spaces, *text)); text++) {
            if (*text == '\\' && text[1] && strchr("\"\\ ", text[1]))
                jet_bytes_append(words, ++text, 1);
            else if (*text == quote)
                quote = '\0';
            else if (!quote && opens_quote(word, text))
                quote = *text;
            else
                jet_bytes_append(words, text, 1);
        }
        if (quote)
            return false;
        jet_bytes_append(words, "", 1);
    }
    return true;
}

static const struct option *find_option(const char *word, enum jet_option_stage stage)
{
    for (size_t i = 0; i < JET_COUNT(known_options); i++) {
        const struct option *option = &known_options[i];
        bool open_ended = option->form == PREFIX || option->form == WITH_VALUE;
        if ((option->stages & stage) && strncmp(word, option->name, strlen(option->name) + !open_ended) == 0)
            return option;
    }
    return NULL;
}

static bool read_words(const struct jet_bytes *words, enum jet_option_stage stage,
                       struct jet_options *options, struct jet_bytes *log)
{
    const char *end = jet_bytes_text(words) + words->size;
    for (const char *word = jet_bytes_text(words), *next; word < end; word = next) {
        next = word + strlen(word) + 1;
        const struct option *option = find_option(word, stage);
        if (!option) {
            jet_bytes_printf(log, "error: unknown %s option '%s'\n",
                             stage == JET_STAGE_LINK ? "link" : "build", word);
            return false;
        }
        if (option->form == WITH_VALUE && strcmp(word, option->name) == 0) {
            if (next == end) {
                jet_bytes_printf(log, "error: option '%s' needs a value\n", word);
                return false;
            }
            next += strlen(next) + 1;
        }
        if (option->form == LANGUAGE)
            options->flags &= ~(JET_OPTION_LANGUAGE_3_1 | JET_OPTION_LANGUAGE_CXX);
        if (strcmp(word, "-Wno-error") == 0)
            options->flags &= ~JET_OPTION_WARNINGS_ARE_ERRORS;
        options->flags |= option->flags;
        if (option->flags & JET_OPTION_LANGUAGE_3_1)
            jet_bytes_append(&options->clang_arguments, "-cl-std=CL3.0", sizeof "-cl-std=CL3.0");
        else if (option->form != OURS)
            jet_bytes_append(&options->clang_arguments, word, (size_t)(next - word));
    }
    return true;
}

bool jet_options_parse(const char *text, enum jet_option_stage stage, struct jet_options *options,
                       struct jet_bytes *log)
{
    *options = (struct jet_options){0};
    struct jet_bytes words = {0};
    bool valid = split_words(text ? text : "", &words);
    if (!valid)
        jet_bytes_printf(log, "error: the options have a quote that is not closed\n");
    valid = valid && !words.out_of_memory && read_words(&words, stage, options, log);
    options->clang_arguments.out_of_memory |= words.out_of_memory;
    jet_bytes_free(&words);

    if ((options->flags & JET_OPTION_ENABLE_LINK_OPTIONS) && !(options->flags & JET_OPTION_CREATE_LIBRARY)) {
        jet_bytes_printf(log, "error: option '-enable-link-options' needs '-create-library'\n");
        return false;
    }
    return valid && !options->clang_arguments.out_of_memory;
}
