#include "formats/plan.h"

#include "support/arith.h"

#include <stdlib.h>
#include <string.h>

static const char *const gatherings[] = {
    [JET_GATHER_BY_INSTRUCTION] = "instruction",
    [JET_GATHER_BY_LOADS] = "loads",
    [JET_GATHER_NEVER] = "never",
};

static const char *const prefetchings[] = {
    [JET_PREFETCH_OFF] = "off",
    [JET_PREFETCH_ON] = "on",
};

void jet_plan_print(const struct jet_plan *plan, struct jet_bytes *text)
{
    jet_bytes_printf(text, "lanes=%u,dimension=%u", plan->lanes, plan->dimension);
    for (size_t i = 0; i < JET_PLANNED_REGIONS && plan->parts[i].columns; i++)
        jet_bytes_printf(text, "%s%ux%u", i ? ":" : ",parts=", plan->parts[i].columns, plan->parts[i].rows);
    if (plan->gathering)
        jet_bytes_printf(text, ",gather=%s", gatherings[plan->gathering]);
    if (plan->prefetching)
        jet_bytes_printf(text, ",prefetch=%s", prefetchings[plan->prefetching]);
}

static bool parse_number(const char *text, unsigned long limit, uint8_t *number)
{
    char *end;
    unsigned long value = text ? strtoul(text, &end, 10) : 0;
    *number = (uint8_t)value;
    return text && end != text && *end == '\0' && value <= limit;
}

static bool parse_count(const char *text, unsigned long limit, uint8_t *count)
{
    return parse_number(text, limit, count) && *count > 0 && jet_is_power_of_two(*count);
}

static bool parse_parts(char *text, struct jet_parts *parts)
{
    size_t count = 0;
    for (; text && count < JET_PLANNED_REGIONS; count++) {
        char *rows = strsep(&text, ":");
        if (!parse_count(strsep(&rows, "x"), JET_MAX_PARTS, &parts[count].columns) ||
            !parse_count(rows, JET_MAX_PARTS / parts[count].columns, &parts[count].rows))
            return false;
    }
    for (size_t i = 1; count == 1 && i < JET_PLANNED_REGIONS; i++)
        parts[i] = parts[0];
    return !text;
}

/* The names start at 1. */
static bool parse_choice(const char *text, const char *const *names, uint8_t count, uint8_t *choice)
{
    for (*choice = count - 1; *choice > 0; --*choice)
        if (strcmp(text, names[*choice]) == 0)
            return true;
    return false;
}

static bool parse_member(const char *name, char *value, struct jet_plan *plan)
{
    if (strcmp(name, "lanes") == 0)
        return parse_count(value, JET_MAX_LANES, &plan->lanes);
    if (strcmp(name, "dimension") == 0)
        return parse_number(value, 2, &plan->dimension);
    if (strcmp(name, "parts") == 0)
        return parse_parts(value, plan->parts);
    if (strcmp(name, "prefetch") == 0)
        return parse_choice(value, prefetchings, JET_COUNT(prefetchings), &plan->prefetching);
    return strcmp(name, "gather") == 0 &&
           parse_choice(value, gatherings, JET_COUNT(gatherings), &plan->gathering);
}

bool jet_plan_parse(const char *text, struct jet_plan *plan)
{
    *plan = (struct jet_plan){0};
    char *copy = strdup(text);
    bool valid = copy;
    for (char *rest = copy; valid && rest;) {
        char *value = strsep(&rest, ",");
        const char *name = strsep(&value, "=");
        valid = value && parse_member(name, value, plan);
    }
    free(copy);
    if (!valid)
        *plan = (struct jet_plan){0};
    return valid;
}
