#include "cli/sarif.h"

#include "formats/checks.h"
#include "support/text.h"

#include <ctype.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* A line that starts at a place: in a kernel's source, or in a file of the host program. */
#define PLACE_PATTERN "^([^ ][^|]*)(:([0-9]+):([0-9]+)|[+](0x[0-9a-f]+)): (error|note): (.*)$"

enum {
    FILE_PART = 1,
    LINE_PART = 3,
    COLUMN_PART,
    OFFSET_PART,
    LEVEL_PART,
    WORDS_PART,
    PART_COUNT,
};

static unsigned long long number_at(const char *line, regmatch_t part)
{
    return strtoull(line + part.rm_so, NULL, 0);
}

static void append_location(struct jet_bytes *json, const char *line, const regmatch_t *parts)
{
    jet_bytes_printf(json, "%s{\"physicalLocation\":{\"artifactLocation\":{\"uri\":\"",
                     json->size ? "," : "");
    for (const char *at = line; at < line + parts[FILE_PART].rm_eo; at++)
        jet_bytes_printf(json, isalnum((unsigned char)*at) || strchr("/._-", *at) ? "%c" : "%%%02X",
                         (unsigned char)*at);
    if (parts[OFFSET_PART].rm_so >= 0)
        jet_bytes_printf(json, "\"},\"address\":{\"relativeAddress\":%llu}",
                         number_at(line, parts[OFFSET_PART]));
    else
        jet_bytes_printf(json, "\"},\"region\":{\"startLine\":%llu,\"startColumn\":%llu}",
                         number_at(line, parts[LINE_PART]), number_at(line, parts[COLUMN_PART]) ?: 1);
    jet_bytes_printf(json, "},\"message\":{\"text\":");
    jet_append_json_string(json, line + parts[WORDS_PART].rm_so);
    jet_bytes_printf(json, "}}");
}

static void append_result(struct jet_bytes *json, const regex_t *pattern, enum jet_check_kind kind,
                          const char *report)
{
    struct jet_bytes errors = {0}, notes = {0};
    char *lines = strdup(report);
    for (char *rest = lines, *line; (line = strsep(&rest, "\n"));) {
        regmatch_t parts[PART_COUNT];
        if (regexec(pattern, line, PART_COUNT, parts, 0) == 0)
            append_location(line[parts[LEVEL_PART].rm_so] == 'e' ? &errors : &notes, line, parts);
    }
    const char *headline = strstr(report, "error: ");
    jet_bytes_printf(json,
                     "{\"ruleId\":\"%s\",\"level\":\"error\",\"message\":{\"text\":", jet_check_name(kind));
    jet_append_json_string(json, headline ? headline + strlen("error: ") : report);
    jet_bytes_printf(json, "},\"locations\":[%s],\"relatedLocations\":[%s]}", jet_bytes_text(&errors),
                     jet_bytes_text(&notes));
    free(lines);
    jet_bytes_free(&errors);
    jet_bytes_free(&notes);
}

void jet_append_sarif(struct jet_bytes *json, const char *reports, size_t size, const char *summary)
{
#define MEANING(id, name, meaning) meaning,
    static const char *const meanings[] = {JET_CHECK_KINDS(MEANING)};
    regex_t pattern;
    if (regcomp(&pattern, PLACE_PATTERN, REG_EXTENDED) != 0) {
        json->out_of_memory = true;
        return;
    }
    jet_bytes_printf(json, "{\"version\":\"2.1.0\",\"runs\":[{\"tool\":{\"driver\":{\"name\":\"JetCL\","
                           "\"version\":\"" JET_VERSION "\",\"rules\":[");
    for (unsigned kind = 0; kind < JET_CHECK_KIND_COUNT; kind++)
        jet_bytes_printf(json, "%s\n{\"id\":\"%s\",\"shortDescription\":{\"text\":\"%s\"}}", kind ? "," : "",
                         jet_check_name(kind), meanings[kind]);
    jet_bytes_printf(json, "]}},\n\"invocations\":[{\"executionSuccessful\":true,"
                           "\"toolExecutionNotifications\":[{\"level\":\"note\",\"message\":{\"text\":");
    jet_append_json_string(json, summary);
    jet_bytes_printf(json, "}}]}],\n\"results\":[");
    for (const char *at = reports; at + 1 < reports + size; at += 2 + strlen(at + 1)) {
        jet_bytes_printf(json, "%s\n", at == reports ? "" : ",");
        append_result(json, &pattern, (unsigned char)*at % JET_CHECK_KIND_COUNT, at + 1);
    }
    jet_bytes_printf(json, "]}]}\n");
    regfree(&pattern);
}
