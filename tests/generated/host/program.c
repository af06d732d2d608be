#include "program.h"

#include "../text.h"
#include "scheduler.h"
#include "translate.h"

#include <dlfcn.h>
#include <err.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static const char *with_entry_point(const struct test_case *test, const char *source)
{
    const char *arguments = "";
    for (unsigned i = 0; i < test->argument_count; i++)
        arguments = text("%s%s%sarguments[%u]", arguments, i ? ", " : "",
                         test->arguments[i].kind == ARGUMENT_NUMBER ? "(size_t)" : "", i);
    return text("%s\n"
                "struct work_item *current_item;\n"
                "void run_work_item(void *const *arguments)\n"
                "{\n"
                "    current_item->first_frame = __builtin_frame_address(0);\n"
                "    generated(%s);\n"
                "}\n",
                source, arguments);
}

/* Returns what the compiler said if it failed, or else NULL. */
static const char *compile(const char *source, const char *library)
{
    FILE *input = tmpfile(), *log = tmpfile();
    if (!input || !log || fputs(source, input) < 0 || fseek(input, 0, SEEK_SET) != 0)
        err(2, "cannot write a temporary file");
    const char *command[] = {HOST_COMMAND, "-o", library, NULL};
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, fileno(input), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, fileno(log), STDERR_FILENO);
    pid_t compiler;
    int status;
    if (posix_spawn(&compiler, command[0], &files, NULL, (char *const *)command, environ) != 0 ||
        waitpid(compiler, &status, 0) < 0)
        errx(2, "cannot run %s", command[0]);
    posix_spawn_file_actions_destroy(&files);

    char said[4096];
    ssize_t length = pread(fileno(log), said, sizeof said, 0);
    fclose(input);
    fclose(log);
    return status == 0 ? NULL : text("%.*s", length > 0 ? (int)length : 0, said);
}

struct host_program *build_on_host(const struct test_case *test, const char *source, const char **log)
{
    char library[] = HOST_FOLDER "/kernel-XXXXXX";
    if (close(mkstemp(library)) != 0)
        err(2, "cannot create %s", library);
    *log = compile(with_entry_point(test, translated_to_c(source)), library);
    void *program = *log ? NULL : dlopen(library, RTLD_NOW);
    if (!program && !*log)
        *log = text("%s", dlerror());
    unlink(library);
    return program;
}

static struct host_image *describe_image(struct host_image *image, const struct argument *argument,
                                         unsigned launch, char *texels)
{
    int width = (int)argument->image_width[launch];
    *image = (struct host_image){texels, width, (int)argument->values[launch] / width, argument->type.count,
                                 type_size(SCALAR(argument->type.scalar))};
    return image;
}

void run_on_host(struct host_program *program, const struct test_case *test, unsigned launch,
                 const struct buffers *buffers)
{
    struct host_image images[MAX_ARGUMENTS];
    void *arguments[MAX_ARGUMENTS] = {0}, *local_memory[MAX_ARGUMENTS] = {0};
    for (unsigned i = 0; i < test->argument_count; i++) {
        const struct argument *argument = &test->arguments[i];
        size_t number = (size_t)argument->values[launch], size = type_size(argument->type);
        if (argument->kind == ARGUMENT_NUMBER)
            arguments[i] = (void *)number;
        else if (argument->kind == ARGUMENT_LOCAL)
            arguments[i] = local_memory[i] = aligned_alloc(size, number * size);
        else if (argument->image_width[launch])
            arguments[i] = describe_image(&images[i], argument, launch, buffers->of[i].data);
        else
            arguments[i] = buffers->of[buffers->of[i].data ? i : i - 1].data;
    }
    void (*prepare)(void) = dlsym(program, "prepare");
    if (prepare)
        prepare();
    struct host_kernel kernel = {dlsym(program, "run_work_item"), dlsym(program, "current_item")};
    run_work_items(kernel, arguments, &test->launches[launch], test->sub_group_size);
    for (unsigned i = 0; i < test->argument_count; i++)
        free(local_memory[i]);
}

void release_host_program(struct host_program *program)
{
    dlclose(program);
}
