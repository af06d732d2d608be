#include "devices/cpu/debugger.h"

#include "jit/cache.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* gdb fixes the layout of these, up to an entry's size. */
enum action {
    NO_ACTION,
    REGISTER,
    UNREGISTER,
};

struct entry {
    struct entry *next;
    struct entry *previous;
    char *file;
    uint64_t size;
    const struct jet_linked_object *linked;
};

struct descriptor {
    uint32_t version;
    uint32_t action;
    struct entry *changed;
    struct entry *first;
};

static struct descriptor descriptor = {.version = 1};
static struct descriptor *hosts_descriptor;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* gdb has a breakpoint here. */
__attribute__((noinline)) static void wake_debugger(void)
{
    __asm__ volatile("" ::: "memory");
}

/*
 * gdb looks for these in each library, and in a stripped one finds only what is exported. The code here uses
 * the static names, which no other library's definitions can replace.
 */
#define EXPORT_AS(name, target) __asm__(name) __attribute__((alias(#target), visibility("default")))
extern struct descriptor jet_exported_descriptor EXPORT_AS("__jit_debug_descriptor", descriptor);
void jet_exported_wake_debugger(void) EXPORT_AS("__jit_debug_register_code", wake_debugger);

static void take_lock(void)
{
    pthread_mutex_lock(&lock);
}

static void drop_lock(void)
{
    pthread_mutex_unlock(&lock);
}

static void set_up(void)
{
    pthread_atfork(take_lock, drop_lock, drop_lock);
    void *found = dlsym(RTLD_DEFAULT, "__jit_debug_descriptor");
    struct link_map *owner = NULL;
    if (found && dladdr1(found, &(Dl_info){0}, (void **)&owner, RTLD_DL_LINKMAP) && owner == _r_debug.r_map)
        hosts_descriptor = found;
}

/*
 * If the executable has a descriptor too, gdb takes that for the one that every library means. So the news is
 * put there as well, in the two fields that only gdb reads. The host's list is left alone.
 */
static void announce(enum action action, struct entry *entry)
{
    struct descriptor *read = hosts_descriptor ? hosts_descriptor : &descriptor;
    read->changed = entry;
    read->action = action;
    wake_debugger();
    read->action = NO_ACTION;
}

/* gdb relocates the file by the addresses in its section headers. */
static void write_addresses(struct entry *entry)
{
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)entry->file;
    Elf64_Shdr *sections = (Elf64_Shdr *)(entry->file + header->e_shoff);
    const char *names = entry->file + sections[header->e_shstrndx].sh_offset;
    for (unsigned i = 0; i < header->e_shnum; i++)
        if (sections[i].sh_flags & SHF_ALLOC)
            sections[i].sh_addr =
                (uintptr_t)jet_orc_find_section(entry->linked, names + sections[i].sh_name).start;
}

/* gdb reads source from files only. Where none can be saved, it looks in its working folder. */
static void write_source_folder(struct entry *entry, unsigned number, const char *text)
{
    char placeholder[JET_SOURCE_FOLDER_SIZE];
    char saved[JET_SOURCE_FOLDER_SIZE];
    jet_write_source_placeholder(placeholder, number);
    const char *folder = jet_cache_store_source(text, saved) ? saved : ".";
    const char *end = entry->file + entry->size;
    for (char *at = entry->file; (at = memmem(at, (size_t)(end - at), placeholder, sizeof placeholder));)
        memcpy(at, folder, strlen(folder) + 1);
}

void jet_show_to_debugger(const struct jet_linked_object *linked, const struct jet_bytes *object)
{
    const char *text = jet_orc_find(linked, JET_SOURCES_SYMBOL);
    struct entry *entry = text ? malloc(sizeof *entry + object->size) : NULL;
    if (!entry)
        return;
    *entry = (struct entry){.file = (char *)(entry + 1), .size = object->size, .linked = linked};
    memcpy(entry->file, object->data, object->size);
    write_addresses(entry);
    for (unsigned number = 0; *text; text += strlen(text) + 1)
        write_source_folder(entry, number++, text);

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, set_up);
    take_lock();
    entry->next = descriptor.first;
    if (entry->next)
        entry->next->previous = entry;
    descriptor.first = entry;
    announce(REGISTER, entry);
    drop_lock();
}

void jet_hide_from_debugger(const struct jet_linked_object *linked)
{
    if (!jet_orc_find(linked, JET_SOURCES_SYMBOL))
        return;
    take_lock();
    struct entry *entry = descriptor.first;
    while (entry && entry->linked != linked)
        entry = entry->next;
    if (entry) {
        *(entry->previous ? &entry->previous->next : &descriptor.first) = entry->next;
        if (entry->next)
            entry->next->previous = entry->previous;
        announce(UNREGISTER, entry);
    }
    drop_lock();
    free(entry);
}
