/* A kernel's report, for people and as JSON. */
#include "compiler/explain/report.h"
#include "support/text.h"

#include <inttypes.h>
#include <string.h>

#define PATTERN_NAME(id, name, text) name,
#define PATTERN_TEXT(id, name, text) text,
static const char *const pattern_names[] = {JET_PATTERNS(PATTERN_NAME)};
static const char *const pattern_texts[] = {JET_PATTERNS(PATTERN_TEXT)};

static uint64_t group_size(const struct jet_kernel *kernel)
{
    const uint16_t *size = kernel->asked.facts.local_size;
    return kernel->traits.any_local_size ? 0 : (uint64_t)size[0] * size[1] * size[2];
}

static const struct jet_region_report *report_of(const struct jet_kernel *kernel, unsigned region)
{
    return jet_map_get(&kernel->report->regions, &kernel->regions[region]);
}

static void print_events(struct jet_bytes *text, const char *start, jet_events events)
{
    jet_bytes_printf(text, "%s%s", start, events ? "" : " none");
    CL_EACH_HARDWARE_EVENT_JETCL (event, events)
        jet_bytes_printf(text, " %s", clHardwareEventNameJETCL(event));
    jet_bytes_printf(text, "\n");
}

static void print_finding(struct jet_bytes *text, const struct jet_finding *finding)
{
    const char *quote = finding->names_argument ? "'" : "";
    jet_bytes_printf(text, "      %2.0f%%  %s%s%s", 100 * finding->share, finding->kind,
                     *finding->subject ? " of " : "", quote);
    jet_append_readable(text, finding->subject);
    jet_bytes_printf(text, "%s: %s", quote, pattern_texts[finding->pattern]);
    if (finding->stride)
        jet_bytes_printf(text, ", lanes %" PRId64 " bytes apart", finding->stride);
    if (finding->is_tested)
        jet_bytes_printf(text, ", if a test at run time finds it so");
    if (finding->count > 1)
        jet_bytes_printf(text, " (%u times)", finding->count);
    jet_bytes_printf(text, "\n");
}

static void print_findings(struct jet_bytes *text, const struct jet_findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        const struct jet_finding *finding = &findings->items[i];
        bool starts_line = i == 0 || !jet_on_same_line(finding - 1, finding);
        if (starts_line && finding->line == 0) {
            jet_bytes_printf(text, "    at unknown lines:\n");
        } else if (starts_line) {
            jet_bytes_printf(text, "    ");
            jet_append_readable(text, finding->file);
            jet_bytes_printf(text, ":%u: ", finding->line);
            jet_append_readable(text, finding->source);
            jet_bytes_printf(text, "\n");
        }
        print_finding(text, finding);
    }
}

static void print_region(struct jet_bytes *text, const struct jet_kernel *kernel, unsigned index)
{
    const struct jet_region *region = &kernel->regions[index];
    jet_bytes_printf(text, "  region %u: width %u", index, region->width);
    if (region->width > kernel->traits.lanes && kernel->traits.lanes > 1)
        jet_bytes_printf(text, ", as %u x %u vectors", region->columns, region->rows);
    jet_bytes_printf(text, ": %s\n", report_of(kernel, index)->reason);
    if (region->fast_check && kernel->traits.lanes > 1)
        jet_bytes_printf(
            text, "    this is where its tests on ids pass; elsewhere it runs one masked vector at a time\n");
    if (kernel->region_count > 1)
        print_events(text, "    events:", region->events);
    print_findings(text, &report_of(kernel, index)->findings);
}

void jet_print_report(const struct jet_kernel *kernel, struct jet_bytes *text)
{
    const struct jet_kernel_traits *traits = &kernel->traits;
    const uint16_t *size = kernel->asked.facts.local_size;
    jet_bytes_printf(text, "kernel '");
    jet_append_readable(text, kernel->asked.info->display_name);
    jet_bytes_printf(text, "': width %u", traits->hot_width);
    if (group_size(kernel))
        jet_bytes_printf(text, ", for groups of %u x %u x %u", size[0], size[1], size[2]);
    if (traits->lanes > 1)
        jet_bytes_printf(text, "\n  %u lanes along dimension %u", traits->lanes, traits->lane_dimension);
    else
        jet_bytes_printf(text, "\n  one lane");
    jet_bytes_printf(text, ": %s\n", kernel->report->reason);
    if (traits->lanes == 1 && kernel->report->refused.count > 0) {
        jet_bytes_printf(text, "  those lanes would meet:\n");
        print_findings(text, &kernel->report->refused);
    }

    print_events(text, "  events:", traits->events);
    jet_bytes_printf(
        text, "  scratch: %" PRIu64 " bytes per work-item, and %" PRIu64 " of local variables per group\n",
        traits->private_size, kernel->asked.info->local_size);
    for (unsigned i = 0; i < kernel->region_count; i++)
        print_region(text, kernel, i);
}

static void add_text(struct jet_bytes *json, const char *start, const char *value)
{
    jet_bytes_printf(json, "%s", start);
    jet_append_json_string(json, value);
}

static void add_events(struct jet_bytes *json, jet_events events)
{
    const char *comma = "";
    jet_bytes_printf(json, ",\"events\":[");
    CL_EACH_HARDWARE_EVENT_JETCL (event, events) {
        add_text(json, comma, clHardwareEventNameJETCL(event));
        comma = ",";
    }
    jet_bytes_printf(json, "]");
}

static void add_findings(struct jet_bytes *json, const char *name, const struct jet_findings *findings)
{
    jet_bytes_printf(json, ",\"%s\":[", name);
    for (size_t i = 0; i < findings->count; i++) {
        const struct jet_finding *finding = &findings->items[i];
        add_text(json, i ? ",{\"file\":" : "{\"file\":", finding->file);
        jet_bytes_printf(json, ",\"line\":%u", finding->line);
        add_text(json, ",\"source\":", finding->source);
        add_text(json, ",\"kind\":", finding->kind);
        add_text(json, ",\"subject\":", finding->subject);
        add_text(json, ",\"pattern\":", pattern_names[finding->pattern]);
        jet_bytes_printf(json, ",\"stride\":%" PRId64 ",\"tested\":%s,\"count\":%u,\"share\":%.3f}",
                         finding->stride, finding->is_tested ? "true" : "false", finding->count,
                         finding->share);
    }
    jet_bytes_printf(json, "]");
}

void jet_print_report_json(const struct jet_kernel *kernel, struct jet_bytes *json)
{
    const struct jet_kernel_traits *traits = &kernel->traits;
    const uint16_t *size = kernel->asked.facts.local_size;
    add_text(json, "{\"kernel\":", kernel->asked.info->display_name);
    if (group_size(kernel))
        jet_bytes_printf(json, ",\"local_size\":[%u,%u,%u]", size[0], size[1], size[2]);
    jet_bytes_printf(json, ",\"width\":%u,\"lanes\":%u,\"dimension\":%u", traits->hot_width, traits->lanes,
                     traits->lane_dimension);
    add_text(json, ",\"reason\":", kernel->report->reason);
    add_findings(json, "with_lanes",
                 traits->lanes == 1 ? &kernel->report->refused : &(struct jet_findings){0});
    add_events(json, traits->events);
    jet_bytes_printf(json, ",\"private_bytes\":%" PRIu64 ",\"local_bytes\":%" PRIu64 ",\"arguments\":[",
                     traits->private_size, kernel->asked.info->local_size);
    for (unsigned i = 0; i < kernel->asked.info->arg_count; i++) {
        add_text(json, i ? ",{\"name\":" : "{\"name\":", kernel->asked.info->args[i].name);
        add_events(json, kernel->found.argument_events[i]);
        jet_bytes_printf(json, "}");
    }
    jet_bytes_printf(json, "],\"regions\":[");
    for (unsigned i = 0; i < kernel->region_count; i++) {
        jet_bytes_printf(json, "%s{\"width\":%u", i ? "," : "", kernel->regions[i].width);
        add_text(json, ",\"reason\":", report_of(kernel, i)->reason);
        add_events(json, kernel->regions[i].events);
        add_findings(json, "findings", &report_of(kernel, i)->findings);
        jet_bytes_printf(json, "}");
    }
    jet_bytes_printf(json, "]}\n");
}
