#include "devices/cpu/debugger.h"

#include "abi/kernel.h"
#include "jit/cache.h"
#include "support/arith.h"
#include "support/lock.h"

#include <dlfcn.h>
#include <elf.h>
#include <link.h>
#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

/* gdb fixes the layout of these, up to an entry's size. */
enum action {
    NO_ACTION,
    REGISTER,
    UNREGISTER,
};

struct code_entry {
    struct code_entry *next;
    struct code_entry *previous;
    char *file;
    uint64_t size;
    const struct jet_linked_object *linked;
};

struct descriptor {
    uint32_t version;
    uint32_t action;
    struct code_entry *changed;
    struct code_entry *first;
};

static struct descriptor descriptor = {.version = 1};
static struct descriptor *hosts_descriptor;
static void *entries; /* a search tree, by `linked` */
static struct jet_lock lock;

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

static void find_hosts_descriptor(void)
{
    void *found = dlsym(RTLD_DEFAULT, "__jit_debug_descriptor");
    struct link_map *owner = NULL;
    if (found && dladdr1(found, &(Dl_info){0}, (void **)&owner, RTLD_DL_LINKMAP) && owner == _r_debug.r_map)
        hosts_descriptor = found;
}

/*
 * If the executable has a descriptor too, gdb takes that for the one that every library means. So the news is
 * put there as well, in the two fields that only gdb reads. The host's list is left alone.
 */
static void announce(enum action action, struct code_entry *entry)
{
    struct descriptor *read = hosts_descriptor ? hosts_descriptor : &descriptor;
    read->changed = entry;
    read->action = action;
    wake_debugger();
    read->action = NO_ACTION;
}

/* gdb relocates the file by the addresses in its section headers. */
static void write_addresses(struct code_entry *entry)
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
static void write_source_folder(struct code_entry *entry, unsigned number, const char *text)
{
    char placeholder[JET_SOURCE_FOLDER_SIZE];
    char saved[JET_SOURCE_FOLDER_SIZE];
    jet_write_source_placeholder(placeholder, number);
    const char *folder = jet_cache_store_source(text, saved) ? saved : ".";
    const char *end = entry->file + entry->size;
    for (char *at = entry->file; (at = memmem(at, (size_t)(end - at), placeholder, sizeof placeholder));)
        memcpy(at, folder, strlen(folder) + 1);
}

static struct code_entry *describe_with_sources(const struct jet_linked_object *linked,
                                                const struct jet_bytes *object, const char *text)
{
    struct code_entry *entry = malloc(sizeof *entry + object->size);
    if (!entry)
        return NULL;
    *entry = (struct code_entry){.file = (char *)(entry + 1), .size = object->size, .linked = linked};
    memcpy(entry->file, object->data, object->size);
    write_addresses(entry);
    for (unsigned number = 0; *text; text += strlen(text) + 1)
        write_source_folder(entry, number++, text);
    return entry;
}

/* An object file with no contents, and one symbol that covers all of a kernel's code. */
struct name_file {
    Elf64_Ehdr header;
    Elf64_Shdr sections[4];
    Elf64_Sym symbols[2];
    char strings[];
};

/* NULL if the object is no kernel's. */
static struct code_entry *describe_by_name(const struct jet_linked_object *linked,
                                           const struct jet_bytes *object)
{
    enum {
        TEXT = 1,
        SYMBOLS,
        STRINGS
    };
    static const char fixed[] = "\0.text\0.symtab\0.strtab";
    const char *name = jet_orc_find_name(linked, JET_ENTRY_PREFIX);
    if (!name)
        return NULL;
    name += strlen(JET_ENTRY_PREFIX);
    size_t strings_size = sizeof fixed + strlen(name) + 1;
    size_t size = sizeof(struct name_file) + strings_size;
    struct code_entry *entry = calloc(1, sizeof *entry + size);
    if (!entry)
        return NULL;
    *entry = (struct code_entry){.file = (char *)(entry + 1), .size = size, .linked = linked};

    struct name_file *file = (struct name_file *)entry->file;
    struct jet_memory_range code = jet_orc_find_section(linked, ".text");
    memcpy(&file->header, object->data, sizeof file->header);
    file->header.e_shoff = offsetof(struct name_file, sections);
    file->header.e_shnum = JET_COUNT(file->sections);
    file->header.e_shstrndx = STRINGS;
    file->sections[TEXT] = (Elf64_Shdr){.sh_name = sizeof "",
                                        .sh_type = SHT_NOBITS,
                                        .sh_flags = SHF_ALLOC | SHF_EXECINSTR,
                                        .sh_addr = (uintptr_t)code.start,
                                        .sh_size = code.size};
    file->sections[SYMBOLS] = (Elf64_Shdr){.sh_name = sizeof "\0.text",
                                           .sh_type = SHT_SYMTAB,
                                           .sh_offset = offsetof(struct name_file, symbols),
                                           .sh_size = sizeof file->symbols,
                                           .sh_link = STRINGS,
                                           .sh_info = 1,
                                           .sh_entsize = sizeof(Elf64_Sym)};
    file->sections[STRINGS] = (Elf64_Shdr){.sh_name = sizeof "\0.text\0.symtab",
                                           .sh_type = SHT_STRTAB,
                                           .sh_offset = offsetof(struct name_file, strings),
                                           .sh_size = strings_size};
    file->symbols[1] = (Elf64_Sym){.st_name = sizeof fixed,
                                   .st_info = ELF64_ST_INFO(STB_GLOBAL, STT_FUNC),
                                   .st_shndx = TEXT,
                                   .st_size = code.size};
    memcpy(mempcpy(file->strings, fixed, sizeof fixed), name, strings_size - sizeof fixed);
    return entry;
}

static int compare_entries(const void *left, const void *right)
{
    uintptr_t a = (uintptr_t)((const struct code_entry *)left)->linked,
              b = (uintptr_t)((const struct code_entry *)right)->linked;
    return (a > b) - (a < b);
}

void jet_show_to_debugger(const struct jet_linked_object *linked, const struct jet_bytes *object)
{
    const char *text = jet_orc_find(linked, JET_SOURCES_SYMBOL);
    struct code_entry *entry =
        text ? describe_with_sources(linked, object, text) : describe_by_name(linked, object);
    if (!entry)
        return;

    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_hosts_descriptor);
    jet_lock(&lock);
    if (tsearch(entry, &entries, compare_entries)) {
        entry->next = descriptor.first;
        if (entry->next)
            entry->next->previous = entry;
        descriptor.first = entry;
        announce(REGISTER, entry);
    } else {
        free(entry);
    }
    jet_unlock(&lock);
}

void jet_hide_from_debugger(const struct jet_linked_object *linked)
{
    jet_lock(&lock);
    void *node = tfind(&(struct code_entry){.linked = linked}, &entries, compare_entries);
    struct code_entry *entry = node ? *(struct code_entry **)node : NULL;
    if (entry) {
        tdelete(entry, &entries, compare_entries);
        *(entry->previous ? &entry->previous->next : &descriptor.first) = entry->next;
        if (entry->next)
            entry->next->previous = entry->previous;
        announce(UNREGISTER, entry);
    }
    jet_unlock(&lock);
    free(entry);
}
