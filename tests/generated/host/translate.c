/*
 *     a << b              shift_left(a, b)               the count is taken modulo the width
 *     (int4)(a, b)        join_int4(a, b)                C would see a comma operator
 *     (uchar)a            (uchar)(int)a                  a float saturates as an int, and is then cut
 *     as_int(a)           reinterpret(int, a)
 *     0.5h                0.5f16
 *     local int a[4];     static int a[4];               groups run one after another
 */
#include "translate.h"

#include "../text.h"
#include "support/bytes.h"

#include <ctype.h>
#include <string.h>

#define LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
#define DIGITS "0123456789"

struct translation {
    const char *at;
    struct jet_bytes output;
};

static bool starts_with(const char *at, const char *start)
{
    return strncmp(at, start, strlen(start)) == 0;
}

/* A comment or a directive counts as one token. */
static size_t token_length(const char *at)
{
    if (*at == '#' || starts_with(at, "//"))
        return strcspn(at, "\n");
    if (starts_with(at, "/*") && strstr(at, "*/"))
        return (size_t)(strstr(at, "*/") + 2 - at);
    if (isdigit((unsigned char)*at))
        return strspn(at, LETTERS DIGITS ".");
    if (strchr(LETTERS, *at))
        return strspn(at, LETTERS DIGITS);
    if (starts_with(at, "<<") || starts_with(at, ">>"))
        return at[2] == '=' ? 3 : 2;
    return starts_with(at, "->") || starts_with(at, "!=") ? 2 : 1;
}

static bool is_one_of(const char *token, const char *words)
{
    return isalpha((unsigned char)*token) && mentions(words, token);
}

/* It binds less tightly than a shift. */
static bool ends_operand(const char *token)
{
    return strchr(",;?:=<>&|^{}#", *token) || strcmp(token, "!=") == 0 || strcmp(token, "return") == 0;
}

static bool has_outer_comma(const char *parenthesis)
{
    int depth = 0;
    for (const char *c = parenthesis; *c; c++) {
        depth += (*c == '(') - (*c == ')');
        if (depth == 0 || (depth == 1 && *c == ','))
            break;
    }
    return depth == 1;
}

static void insert(struct translation *t, size_t position, const char *piece)
{
    const char *rest = text("%s", jet_bytes_text(&t->output) + position);
    t->output.size = position;
    jet_bytes_printf(&t->output, "%s%s", piece, rest);
}

/* Takes a cast or the head of a vector literal that needs rewriting, after its first parenthesis. */
static const char *rewritten_cast(struct translation *t)
{
    size_t letters = strspn(t->at, LETTERS), digits = strspn(t->at + letters, DIGITS);
    const char *element = text("%.*s", (int)letters, t->at);
    const char *end = t->at + letters + digits;
    const char *result = NULL;
    if (*end != ')')
        return NULL;
    if (!digits && is_one_of(element, "char uchar short ushort") && !strchr(");,", end[1]))
        result = text("(%s)(int)", element);
    if (digits && end[1] == '(' && has_outer_comma(end + 1) &&
        is_one_of(element, "char uchar short ushort int uint long ulong half float double"))
        result = text(" join_%.*s", (int)(letters + digits), t->at);
    if (result)
        t->at = end + 1;
    return result;
}

static const char *rewritten_word(const char *token, const char *rest)
{
    size_t length = strlen(token);
    if (isdigit((unsigned char)*token) && token[length - 1] == 'h')
        return text("%.*sf16", (int)length - 1, token);
    if (strcmp(token, "local") == 0 && rest[strcspn(rest, "*;")] == ';')
        return "static";
    return starts_with(token, "#pragma") ? "" : token;
}

/* Up to the end of the source, or through the bracket that closes the present one. */
static void translate_bracket(struct translation *t)
{
    size_t operand = t->output.size;
    bool is_in_shift = false;
    while (*t->at) {
        const char *token = text("%.*s", (int)token_length(t->at), t->at);
        t->at += strlen(token);
        bool closes = *token == ')' || *token == ']';
        if (is_in_shift && (closes || ends_operand(token))) {
            jet_bytes_printf(&t->output, ")");
            is_in_shift = false;
        }

        const char *cast = *token == '(' ? rewritten_cast(t) : NULL;
        if (cast) {
            jet_bytes_printf(&t->output, "%s", cast);
        } else if (strcmp(token, "<<") == 0 || strcmp(token, ">>") == 0) {
            insert(t, operand, *token == '<' ? " shift_left(" : " shift_right(");
            jet_bytes_printf(&t->output, ",");
            is_in_shift = true;
        } else if (starts_with(token, "as_") && *t->at == '(') {
            jet_bytes_printf(&t->output, "reinterpret(%s, ", token + strlen("as_"));
            t->at++;
            translate_bracket(t);
        } else {
            jet_bytes_printf(&t->output, "%s", rewritten_word(token, t->at));
            if (closes)
                return;
            if (*token == '(' || *token == '[')
                translate_bracket(t);
            else if (ends_operand(token))
                operand = t->output.size;
        }
    }
}

const char *translated_to_c(const char *source)
{
    struct translation t = {.at = source};
    while (*t.at)
        translate_bracket(&t);
    const char *result = text("%s", jet_bytes_text(&t.output));
    jet_bytes_free(&t.output);
    return result;
}
