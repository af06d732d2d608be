#include "compiler/bridge/clang.h"

#include <clang/AST/Attr.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/VirtualFileSystem.h>

using namespace llvm;

namespace
{

vfs::Status make_status(const Twine &path, uint64_t identity, uint64_t size, sys::fs::file_type type)
{
    return {path, sys::fs::UniqueID(static_cast<uint64_t>(type), identity),
            {},   0,
            0,    size,
            type, sys::fs::all_read};
}

class CallbackFile : public vfs::File
{
    vfs::Status description;
    std::string text;

  public:
    CallbackFile(const Twine &path, const jet_clang_file &file)
        : description(make_status(path, file.identity, file.size, sys::fs::file_type::regular_file)),
          text(file.text, file.size)
    {
    }

    ErrorOr<vfs::Status> status() override
    {
        return description;
    }

    ErrorOr<std::unique_ptr<MemoryBuffer>> getBuffer(const Twine &name, int64_t /*size*/, bool /*terminated*/,
                                                     bool /*is_volatile*/) override
    {
        return MemoryBuffer::getMemBufferCopy(text, name);
    }

    std::error_code close() override
    {
        return {};
    }
};

/* Any path that is not a file passes for an empty folder, so that only files need be asked for. */
class CallbackFileSystem : public vfs::FileSystem
{
    const jet_clang_job &job;

  public:
    explicit CallbackFileSystem(const jet_clang_job &job) : job(job)
    {
    }

    ErrorOr<std::unique_ptr<vfs::File>> openFileForRead(const Twine &path) override
    {
        jet_clang_file file;
        if (!job.read_file(job.user, path.str().c_str(), &file))
            return std::make_error_code(std::errc::no_such_file_or_directory);
        return std::unique_ptr<vfs::File>(std::make_unique<CallbackFile>(path, file));
    }

    ErrorOr<vfs::Status> status(const Twine &path) override
    {
        if (auto file = openFileForRead(path))
            return (*file)->status();
        return make_status(path, hash_value(path.str()), 0, sys::fs::file_type::directory_file);
    }

    vfs::directory_iterator dir_begin(const Twine & /*path*/, std::error_code & /*error*/) override
    {
        return {};
    }

    ErrorOr<std::string> getCurrentWorkingDirectory() const override
    {
        return std::string(".");
    }

    std::error_code setCurrentWorkingDirectory(const Twine & /*path*/) override
    {
        return std::make_error_code(std::errc::operation_not_permitted);
    }
};

/* Clang leaves out the body of a plain `inline` function that is also `noinline`. */
class KeepInlineBodies : public clang::ASTConsumer
{
  public:
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *declaration : group) {
            auto *function = dyn_cast<clang::FunctionDecl>(declaration);
            if (function && function->isInlined())
                function->dropAttr<clang::NoInlineAttr>();
        }
        return true;
    }
};

/* Clang 22 merges a swizzle in a vector literal with the shuffle before it, and crashes if that was folded to
 * a constant. It does not look into parentheses. */
class ParenthesizeSwizzles : public clang::ASTConsumer
{
  public:
    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *declaration : group) {
            SmallVector<clang::Stmt *> pending = {declaration->getBody()};
            while (!pending.empty()) {
                clang::Stmt *parent = pending.pop_back_val();
                if (!parent)
                    continue;
                for (clang::Stmt *&child : parent->children()) {
                    pending.push_back(child);
                    auto *swizzle = dyn_cast_or_null<clang::ExtVectorElementExpr>(child);
                    if (swizzle && isa<clang::InitListExpr>(parent))
                        child = new (declaration->getASTContext())
                            clang::ParenExpr(swizzle->getBeginLoc(), swizzle->getEndLoc(), swizzle);
                }
            }
        }
        return true;
    }
};

/* Clang's own actions would also set up a pass pipeline and a target machine. */
class GenerateModule : public clang::ASTFrontendAction
{
    LLVMContext &context;
    std::unique_ptr<Module> &module;
    clang::CodeGenerator *generator = nullptr;

  public:
    GenerateModule(LLVMContext &context, std::unique_ptr<Module> &module) : context(context), module(module)
    {
    }

  protected:
    std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                          StringRef name) override
    {
        std::unique_ptr<clang::CodeGenerator> created(
            clang::CreateLLVMCodeGen(compiler.getDiagnostics(), name, compiler.getVirtualFileSystemPtr(),
                                     compiler.getHeaderSearchOpts(), compiler.getPreprocessorOpts(),
                                     compiler.getCodeGenOpts(), context));
        generator = created.get();
        std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
        consumers.push_back(std::make_unique<KeepInlineBodies>());
        consumers.push_back(std::make_unique<ParenthesizeSwizzles>());
        consumers.push_back(std::move(created));
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void EndSourceFileAction() override
    {
        if (generator)
            module = std::unique_ptr<Module>(generator->ReleaseModule());
    }
};

std::unique_ptr<Module> compile(const jet_clang_job &job, LLVMContext &context, raw_ostream &log)
{
    clang::CompilerInstance compiler;
    clang::DiagnosticOptions argument_options;
    clang::DiagnosticsEngine argument_diagnostics(clang::DiagnosticIDs::create(), argument_options,
                                                  new clang::TextDiagnosticPrinter(log, argument_options));
    if (!clang::CompilerInvocation::CreateFromArgs(compiler.getInvocation(),
                                                   {job.arguments, job.argument_count}, argument_diagnostics))
        return nullptr;

    compiler.setVirtualFileSystem(makeIntrusiveRefCnt<CallbackFileSystem>(job));
    compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
    compiler.setVerboseOutputStream(log);

    std::unique_ptr<Module> module;
    GenerateModule action(context, module);
    return compiler.ExecuteAction(action) ? std::move(module) : nullptr;
}

} // namespace

LLVMModuleRef jet_clang_compile(const jet_clang_job *job, LLVMContextRef context)
{
    std::string text;
    raw_string_ostream log(text);
    std::unique_ptr<Module> module = compile(*job, *unwrap(context), log);
    job->write_log(job->user, text.data(), text.size());
    return wrap(module.release());
}
