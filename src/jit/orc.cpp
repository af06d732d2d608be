#include "jit/orc.h"

#include <llvm/ExecutionEngine/JITLink/ELF_aarch64.h>
#include <llvm/ExecutionEngine/JITLink/ELF_x86_64.h>
#include <llvm/ExecutionEngine/JITLink/JITLink.h>

#include <map>
#include <unistd.h>

using namespace llvm;
using namespace llvm::jitlink;

struct jet_linked_object {
    InProcessMemoryManager memory{static_cast<uint64_t>(getpagesize())};
    JITLinkMemoryManager::FinalizedAlloc allocation;
    std::map<std::string, void *> exports;
    std::map<std::string, jet_memory_range> sections;
};

namespace
{

/* In-process linking finishes before link() returns, so this needs no synchronisation. */
class Context final : public JITLinkContext
{
  public:
    Context(jet_linked_object &linked, const jet_link_hooks &hooks)
        : JITLinkContext(nullptr), linked(linked), hooks(hooks)
    {
    }

    JITLinkMemoryManager &getMemoryManager() override
    {
        return linked.memory;
    }

    /* Neighbouring objects then have one protection, and so share one of the process's limited mappings. */
    Error modifyPassConfig(LinkGraph &, PassConfiguration &passes) override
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
        linked.allocation = std::move(allocation);
    }

  private:
    jet_linked_object &linked;
    const jet_link_hooks &hooks;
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

} // namespace

jet_linked_object *jet_orc_link(const void *object, size_t size, const jet_link_hooks *hooks)
{
    auto linked = std::make_unique<jet_linked_object>();
    auto context = std::make_unique<Context>(*linked, *hooks);
    MemoryBufferRef bytes(StringRef(static_cast<const char *>(object), size), "kernel");
    /* The linker frees the graph before the names that it looked up. */
    auto names = std::make_shared<orc::SymbolStringPool>();
    auto graph = read_graph(bytes, names);
    if (graph)
        link_graph(std::move(*graph), std::move(context));
    else
        context->notifyFailed(graph.takeError());
    return linked->allocation ? linked.release() : nullptr;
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
    /* The base class has the form that waits for the result. */
    consumeError(
        static_cast<JITLinkMemoryManager &>(linked->memory).deallocate(std::move(linked->allocation)));
    delete linked;
}
