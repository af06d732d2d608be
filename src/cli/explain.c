/* Asks the compiler about a file's kernels, with no context and no launch. */
#include "abi/kernel.h"
#include "cli/cli.h"
#include "formats/spirv_words.h"
#include "jit/client.h"
#include "jit/process.h"
#include "jit/translator.h"
#include "support/arith.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct request {
    const char *kernel;
    const char *options;
    unsigned dimensions; /* 0 until an option says */
    struct jet_emit_order order;
};

static unsigned parse_number(const char *text, const char *what, unsigned highest)
{
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    if (*end || value < 1 || value > highest)
        jet_cli_usage_error("%s must be a number from 1 to %u, not '%s'", what, highest, text);
    return (unsigned)value;
}

static void parse_local_size(char *text, struct request *request)
{
    uint16_t *size = request->order.facts.local_size;
    size[0] = size[1] = size[2] = 1;
    for (request->dimensions = 0; text && request->dimensions < 3; request->dimensions++)
        size[request->dimensions] =
            (uint16_t)parse_number(strsep(&text, ","), "a local size", JET_MAX_GROUP_SIZE);
    if (text || (size_t)size[0] * size[1] * size[2] > JET_MAX_GROUP_SIZE)
        jet_cli_usage_error("a group has at most 3 dimensions and %d work-items", JET_MAX_GROUP_SIZE);
}

static enum jet_product parse_product(const char *text)
{
    if (strcmp(text, "ir") != 0 && strcmp(text, "asm") != 0)
        jet_cli_usage_error("--emit takes ir or asm, not '%s'", text);
    return strcmp(text, "ir") == 0 ? JET_PRODUCT_IR : JET_PRODUCT_ASSEMBLY;
}

static struct request parse_options(int argc, char **argv)
{
    static const struct option options[] = {{"kernel", required_argument, NULL, 'k'},
                                            {"local-size", required_argument, NULL, 'l'},
                                            {"dimensions", required_argument, NULL, 'd'},
                                            {"emit", required_argument, NULL, 'e'},
                                            {"json", no_argument, NULL, 'j'},
                                            {"options", required_argument, NULL, 'b'},
                                            JET_CLI_LAST_OPTIONS};
    struct request request = {.options = "", .order = jet_order_from_environment()};
    request.order.product = JET_PRODUCT_REPORT;
    for (int letter; (letter = jet_cli_next_option(argc, argv, "hk:l:", options)) != -1;) {
        if (letter == 'k')
            request.kernel = optarg;
        else if (letter == 'l')
            parse_local_size(optarg, &request);
        else if (letter == 'd')
            request.dimensions = parse_number(optarg, "--dimensions", 3);
        else if (letter == 'b')
            request.options = optarg;
        else
            request.order.product = letter == 'j' ? JET_PRODUCT_JSON_REPORT : parse_product(optarg);
    }
    if (optind != argc - 1)
        jet_cli_usage_error("one file is needed");
    return request;
}

/* False, with nothing appended, unless the file is SPIR-V. */
static bool read_spirv(const char *path, struct jet_bytes *words)
{
    FILE *file = fopen(path, "rb");
    uint32_t word = 0;
    bool is_spirv = file && fread(&word, sizeof word, 1, file) == 1 && word == SpvMagicNumber;
    for (bool more = is_spirv; more; more = fread(&word, sizeof word, 1, file) == 1)
        jet_bytes_append(words, &word, sizeof word);
    if (file)
        fclose(file);
    struct jet_bytes reason = {0};
    if (is_spirv && jet_translator()->support == JET_SPIRV_NONE)
        errx(JET_EXIT_FAILED, "SPIR-V needs Khronos's llvm-spirv, which is not installed");
    if (is_spirv &&
        !jet_spirv_check(words, jet_translator()->support == JET_SPIRV_UP_TO_1_6 ? 6 : 3, &reason))
        errx(EXIT_FAILURE, "cannot take %s: %s", path, jet_bytes_text(&reason));
    return is_spirv;
}

/* Source is included, so that messages have its name and its own includes are found beside it. */
static struct jet_module *build(const char *path, const char *options)
{
    if (strpbrk(path, "\"\n"))
        errx(JET_EXIT_FAILED, "the file's name holds a quote or a line break");
    struct jet_bytes text = {0};
    struct jet_bytes log = {0};
    bool is_spirv = read_spirv(path, &text);
    if (!is_spirv)
        jet_bytes_printf(&text, "#include \"%s\"\n", path);
    struct jet_module *module;
    struct jet_source source = {
        .text = text.data, .size = text.size, .options = options, .is_spirv = is_spirv};
    cl_int error = jet_compiler_build(&source, &module, &log);
    fputs(jet_bytes_text(&log), stderr);
    jet_bytes_free(&log);
    jet_bytes_free(&text);
    if (error != CL_SUCCESS)
        errx(EXIT_FAILURE, "%s does not build", path);
    return module;
}

/* Those of a usual launch: no offset, and buffers that are apart and under 2 GiB. */
static struct jet_launch_facts facts_for(const struct request *request, const struct jet_kernel_info *info)
{
    struct jet_launch_facts facts = request->order.facts;
    unsigned dimensions = request->dimensions ? request->dimensions : 1;
    for (unsigned d = 0; d < 3 && info->required_group_size[0]; d++) {
        facts.local_size[d] = (uint16_t)info->required_group_size[d];
        dimensions = facts.local_size[d] > 1 ? (unsigned)jet_max(dimensions, d + 1) : dimensions;
    }
    return jet_usual_facts(dimensions, facts.local_size);
}

static void print_kernel(const struct request *request, const struct jet_module *module, uint32_t index)
{
    struct jet_emit_order order = request->order;
    order.kernel = (int32_t)index;
    order.facts = facts_for(request, &module->kernels[index]);
    struct jet_bytes output = {0};
    struct jet_bytes log = {0};
    if (jet_compiler_emit(module, &order, JET_AT_ONCE, &output, &(bool){false}, &log) != CL_SUCCESS)
        errx(EXIT_FAILURE, "cannot compile kernel '%s': %s", module->kernels[index].name,
             jet_bytes_text(&log));
    fputs(jet_bytes_text(&output), stdout);
    jet_bytes_free(&output);
    jet_bytes_free(&log);
}

static int explain(int argc, char **argv)
{
    struct request request = parse_options(argc, argv);
    jet_process_find_program(jet_cli_library());
    jet_cli_set(JET_SETTING_EXPLAIN, "1");
    struct jet_module *module = build(argv[optind], request.options);

    unsigned count = 0;
    for (uint32_t i = 0; i < jet_visible_kernel_count(module) + module->block_count; i++) {
        if (request.kernel && strcmp(request.kernel, module->kernels[i].name) != 0 &&
            strcmp(request.kernel, module->kernels[i].display_name) != 0)
            continue;
        if (count++ > 0 && request.order.product != JET_PRODUCT_JSON_REPORT)
            putchar('\n');
        print_kernel(&request, module, i);
    }
    jet_module_destroy(module);
    if (count == 0)
        errx(EXIT_FAILURE, "%s has no kernel%s%s", argv[optind], request.kernel ? " named " : "",
             request.kernel ? request.kernel : "");
    if (fflush(stdout) != 0)
        err(JET_EXIT_FAILED, "cannot write");
    return EXIT_SUCCESS;
}

const struct jet_cli_command jet_cli_explain = {
    .name = "explain",
    .arguments = "FILE [OPTION...]",
    .summary = "Say how the kernels of a file of OpenCL C or SPIR-V are vectorized, and why",
    .help = "  -k, --kernel=NAME            only this kernel\n"
            "  -l, --local-size=X[,Y[,Z]]   for groups of this size\n"
            "      --dimensions=N           for a range of N dimensions; 1 by default\n"
            "      --options=TEXT           the build options\n"
            "      --json                   a line of JSON for each kernel\n"
            "      --emit=ir|asm            the code in place of the report\n",
    .main = explain,
};
