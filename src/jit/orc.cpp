#include "jit/orc.h"

#include "jit/code_memory.h"

#include <llvm/ExecutionEngine/JITLink/ELF_aarch64.h>
#include <llvm/ExecutionEngine/JITLink/ELF_x86_64.h>
#include <llvm/ExecutionEngine/JITLink/JITLink.h>

#include <csetjmp>
#include <map>
#include <mutex>
#include <new>
#include <sys/mman.h>
#include <unistd.h>

using namespace llvm;
using namespace llvm::jitlink;

/* Searching and freeing it allocate nothing. */
struct jet_linked_object {
    jet_memory_range pages{};
    bool is_finished = false;
    std::map<std::string, void *, std::less<>> exports;
    std::map<std::string, jet_memory_range, std::less<>> sections;
};

namespace
{

struct Part {
    void *start;
    size_t size;
    orc::MemProt protection;

    bool seal() const
    {
        auto has = [this](orc::MemProt bit) { return (protection & bit) == bit; };
        return jet_code_memory_seal(start, size,
                                    PROT_READ | (has(orc::MemProt::Write) ? PROT_WRITE : 0) |
                                        (has(orc::MemProt::Exec) ? PROT_EXEC : 0));
    }
};

class Sealer final : public JITLinkMemoryManager::InFlightAlloc
{
  public:
    explicit Sealer(std::vector<Part> parts) : parts(std::move(parts))
    {
    }

    void finalize(OnFinalizedFunction next) override
    {
        if (all_of(parts, [](const Part &part) { return part.seal(); }))
            next(JITLinkMemoryManager::FinalizedAlloc(orc::ExecutorAddr()));
        else
            next(make_error<JITLinkError>("the system refused to make the code executable"));
    }

    void abandon(OnAbandonedFunction next) override
    {
        next(Error::success());
    }

  private:
    std::vector<Part> parts;
};

/* The linked object owns the pages from the start, so nothing is given back through this. */
class Memory final : public JITLinkMemoryManager
{
  public:
    explicit Memory(jet_memory_range &pages) : pages(pages)
    {
    }

    void allocate(const JITLinkDylib * /*library*/, LinkGraph &graph, OnAllocatedFunction next) override
    {
        BasicLayout layout(graph);
        auto sizes = layout.getContiguousPageBasedLayoutSizes(getpagesize());
        if (!sizes) {
            next(sizes.takeError());
            return;
        }
        pages.size = std::max<size_t>(sizes->total(), getpagesize());
        pages.start = jet_code_memory_map(pages.size);
        if (!pages.start) {
            next(make_error<JITLinkError>("the system refused memory for the code"));
            return;
        }
        std::vector<Part> parts;
        char *place = static_cast<char *>(pages.start);
        for (auto &[group, segment] : layout.segments()) {
            segment.WorkingMem = place;
            segment.Addr = orc::ExecutorAddr::fromPtr(place);
            size_t size = alignTo(segment.ContentSize + segment.ZeroFillSize, getpagesize());
            parts.push_back({place, size, group.getMemProt()});
            place += size;
        }
        if (Error error = layout.apply())
            next(std::move(error));
        else
            next(std::make_unique<Sealer>(std::move(parts)));
    }

    void deallocate(std::vector<FinalizedAlloc> allocations, OnDeallocatedFunction next) override
    {
        for (FinalizedAlloc &allocation : allocations)
            allocation.release();
        next(Error::success());
    }

  private:
    jet_memory_range &pages;
};

/* In-process linking finishes before link() returns, so this needs no synchronisation. */
class Context final : public JITLinkContext
{
  public:
    Context(jet_linked_object &linked, const jet_link_hooks &hooks)
        : JITLinkContext(nullptr), linked(linked), hooks(hooks), memory(linked.pages)
    {
    }

    JITLinkMemoryManager &getMemoryManager() override
    {
        return memory;
    }

    /* Neighbouring objects then have one protection, and so share one of the process's limited mappings. */
    Error modifyPassConfig(LinkGraph & /*graph*/, PassConfiguration &passes) override
    {
        passes.PostPrunePasses.push_back([](LinkGraph &graph) {
            for (Section &section : graph.sections())
                if (section.getMemProt() == orc::MemProt::Read)
                    section.setMemProt(orc::MemProt::Read | orc::MemProt::Exec);
            return Error::success();
        });
        return Error::success();
    }

    void notifyFailed(Error error) override
    {
        hooks.report_error(hooks.data, toString(std::move(error)).c_str());
    }

    void lookup(const LookupMap &symbols, std::unique_ptr<JITLinkAsyncLookupContinuation> next) override
    {
        AsyncLookupResult found;
        for (const auto &[name, flags] : symbols) {
            void *address = hooks.resolve(hooks.data, (*name).str().c_str());
            if (!address) {
                next->run(make_error<JITLinkError>("undefined symbol " + *name));
                return;
            }
            found[name] = {orc::ExecutorAddr::fromPtr(address), JITSymbolFlags::Exported};
        }
        next->run(std::move(found));
    }

    Error notifyResolved(LinkGraph &graph) override
    {
        for (const Symbol *symbol : graph.defined_symbols())
            if (symbol->hasName() && symbol->getScope() != Scope::Local)
                linked.exports[(*symbol->getName()).str()] = symbol->getAddress().toPtr<void *>();
        for (const Section &section : graph.sections()) {
            SectionRange range(section);
            if (section.getMemLifetime() == orc::MemLifetime::Standard)
                linked.sections[section.getName().str()] = {range.getStart().toPtr<void *>(),
                                                            range.getSize()};
        }
        return Error::success();
    }

    void notifyFinalized(JITLinkMemoryManager::FinalizedAlloc allocation) override
    {
        allocation.release();
        linked.is_finished = true;
    }

  private:
    jet_linked_object &linked;
    const jet_link_hooks &hooks;
    Memory memory;
};

/* Naming the host's back end keeps the others out of the library. */
#ifdef __x86_64__
constexpr auto read_graph = createLinkGraphFromELFObject_x86_64;
constexpr auto link_graph = link_ELF_x86_64;
#else
constexpr auto read_graph = createLinkGraphFromELFObject_aarch64;
constexpr auto link_graph = link_ELF_aarch64;
#endif

const std::pair<const std::string, void *> *find_export(const jet_linked_object &linked, const char *prefix)
{
    auto found = linked.exports.lower_bound(prefix);
    return found != linked.exports.end() && StringRef(found->first).starts_with(prefix) ? &*found : nullptr;
}

void link_into(jet_linked_object &linked, StringRef object, const jet_link_hooks &hooks)
{
    auto context = std::make_unique<Context>(linked, hooks);
    /* The linker frees the graph before the names that it looked up. */
    auto names = std::make_shared<orc::SymbolStringPool>();
    auto graph = read_graph(MemoryBufferRef(object, "kernel"), names);
    if (graph)
        link_graph(std::move(*graph), std::move(context));
    else
        context->notifyFailed(graph.takeError());
}

/* LLVM has no exceptions, and would abort. The jump loses what the link had allocated; it holds no shared
 * lock. */
thread_local std::jmp_buf *way_out;

[[noreturn]] void leave_link()
{
    std::longjmp(*way_out, 1);
}

bool link_unless_memory_ends(jet_linked_object &linked, StringRef object, const jet_link_hooks &hooks)
{
    /* Both handlers belong to our own copies of the libraries. */
    static std::once_flag once;
    std::call_once(once, [] {
        std::set_new_handler(leave_link);
        install_bad_alloc_error_handler([](void *, const char *, bool) { leave_link(); });
    });
    std::jmp_buf here;
    way_out = &here;
    if (setjmp(here))
        return false;
    link_into(linked, object, hooks);
    return true;
}

} // namespace

jet_linked_object *jet_orc_link(const void *object, size_t size, const jet_link_hooks *hooks)
{
    void *room = malloc(sizeof(jet_linked_object));
    jet_linked_object *linked = room ? new (room) jet_linked_object : nullptr;
    if (!linked ||
        !link_unless_memory_ends(*linked, StringRef(static_cast<const char *>(object), size), *hooks))
        hooks->report_error(hooks->data, "out of memory");
    if (linked && !linked->is_finished) {
        jet_orc_unlink(linked);
        return nullptr;
    }
    return linked;
}

void *jet_orc_find(const jet_linked_object *linked, const char *prefix)
{
    const auto *found = find_export(*linked, prefix);
    return found ? found->second : nullptr;
}

const char *jet_orc_find_name(const jet_linked_object *linked, const char *prefix)
{
    const auto *found = find_export(*linked, prefix);
    return found ? found->first.c_str() : nullptr;
}

jet_memory_range jet_orc_find_section(const jet_linked_object *linked, const char *name)
{
    auto found = linked->sections.find(name);
    return found != linked->sections.end() ? found->second : jet_memory_range{};
}

void jet_orc_unlink(jet_linked_object *linked)
{
    jet_code_memory_unmap(linked->pages.start, linked->pages.size);
    linked->~jet_linked_object();
    free(linked);
}
