#include "compiler/llvm/clang.h"
#include "compiler/llvm/clang_files.h"

#include <clang/AST/Attr.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Lookup.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace
{

/* By C99, a plain `inline` function is defined elsewhere too, so Clang may leave out its body. */
class DefineInlineFunctions : public clang::ASTConsumer
{
    const jet_clang_job &job;
    clang::CodeGenerator &generator;
    std::vector<const clang::FunctionDecl *> exported;

  public:
    DefineInlineFunctions(const jet_clang_job &job, clang::CodeGenerator &generator)
        : job(job), generator(generator)
    {
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef group) override
    {
        for (clang::Decl *declaration : group) {
            auto *function = dyn_cast<clang::FunctionDecl>(declaration);
            if (!function || !function->isInlined() || function->getASTContext().getLangOpts().CPlusPlus)
                continue;
            function->dropAttr<clang::NoInlineAttr>();
            if (!function->doesThisDeclarationHaveABody() || !function->isExternallyVisible() ||
                function->getASTContext().getDiagnostics().hasErrorOccurred())
                continue;
            exported.push_back(function);
            if (job.emits_unused_inlines || function->hasAttr<clang::DeviceKernelAttr>())
                generator.GetAddrOfGlobal(function, false);
        }
        return true;
    }

    void set_linkages()
    {
        for (const clang::FunctionDecl *function : exported) {
            set_linkage(function);
            if (function->hasAttr<clang::DeviceKernelAttr>())
                set_linkage({function, clang::KernelReferenceKind::Stub});
        }
    }

  private:
    void set_linkage(clang::GlobalDecl declaration)
    {
        Function *function = generator.GetModule()->getFunction(generator.GetMangledName(declaration));
        if (function && !function->isDeclaration())
            function->setLinkage(GlobalValue::WeakODRLinkage);
    }
};

/*
 * Clang consults its table of builtins only for a name that nothing declares. So where the program has
 * functions of such a name, the table's overloads are put in scope just before the parser meets a use. They
 * leave it before the next declaration, which could clash with them.
 */
class NameWatcher
{
    const jet_clang_job &job;
    clang::Sema &sema;
    DenseSet<const clang::IdentifierInfo *> admitted;
    DenseMap<const clang::IdentifierInfo *, std::vector<clang::NamedDecl *>> lent;
    int depth = 0; /* in brackets of any kind; declarations at file scope are in none */

    void lend_builtins(clang::IdentifierInfo *name, clang::SourceLocation place)
    {
        SmallVector<const clang::FunctionDecl *> own;
        for (clang::NamedDecl *declaration : sema.IdResolver.decls(name)) {
            auto *function = dyn_cast<clang::FunctionDecl>(declaration);
            if (function && !function->isLocalExternDecl())
                own.push_back(function);
        }
        if (own.empty())
            return;
        std::vector<clang::NamedDecl *> &added = lent[name];
        clang::LookupResult builtins(sema, name, place, clang::Sema::LookupOrdinaryName);
        auto is_overloadable = [](auto *function) {
            return function->template hasAttr<clang::OverloadableAttr>();
        };
        if (!sema.LookupBuiltin(builtins) || !job.keeps_builtins(job.user, all_of(own, is_overloadable)))
            return;
        for (clang::NamedDecl *builtin : builtins) {
            auto replaces = [&](auto *function) {
                return has_same_parameters(*function, *builtin->getAsFunction());
            };
            if (none_of(own, replaces) && sema.IdResolver.tryAddTopLevelDecl(builtin, name))
                added.push_back(builtin);
        }
    }

    /* C++ looks in the translation unit itself, and there they stay. */
    void give_builtins(clang::IdentifierInfo *name, clang::SourceLocation place)
    {
        clang::TranslationUnitDecl *unit = sema.Context.getTranslationUnitDecl();
        SmallVector<const clang::FunctionDecl *> own;
        for (clang::NamedDecl *declaration : unit->lookup(name))
            if (const clang::FunctionDecl *function = declaration->getAsFunction())
                own.push_back(function);
        if (own.empty())
            return;
        lent.try_emplace(name);
        clang::LookupResult builtins(sema, name, place, clang::Sema::LookupOrdinaryName);
        sema.LookupBuiltin(builtins);
        for (clang::NamedDecl *builtin : builtins)
            if (none_of(own, [&](auto *function) {
                    return has_same_parameters(*function, *builtin->getAsFunction());
                }))
                unit->addDecl(builtin);
    }

    static bool has_same_parameters(const clang::FunctionDecl &a, const clang::FunctionDecl &b)
    {
        return equal(a.parameters(), b.parameters(), [](auto *left, auto *right) {
            return clang::ASTContext::hasSameUnqualifiedType(left->getType(), right->getType());
        });
    }

    void take_back_builtins(const clang::IdentifierInfo *name)
    {
        for (clang::NamedDecl *builtin : lent.lookup(name))
            sema.IdResolver.RemoveDecl(builtin);
        lent.erase(name);
    }

  public:
    NameWatcher(const jet_clang_job &job, clang::Sema &sema) : job(job), sema(sema)
    {
    }

    void operator()(const clang::Token &token)
    {
        using namespace clang::tok;
        depth += token.isOneOf(l_paren, l_brace, l_square) - token.isOneOf(r_paren, r_brace, r_square);
        if (token.isNot(identifier))
            return;
        clang::IdentifierInfo *name = token.getIdentifierInfo();
        if (admitted.insert(name).second && !job.admit_name(job.user, name->getNameStart()))
            sema.Diag(token.getLocation(),
                      sema.getDiagnostics().getCustomDiagID(clang::DiagnosticsEngine::Fatal, "stopped"));
        bool is_due = depth > 0 && !name->getBuiltinID() && !lent.contains(name);
        if (sema.getLangOpts().CPlusPlus) {
            if (is_due)
                give_builtins(name, token.getLocation());
        } else if (is_due) {
            lend_builtins(name, token.getLocation());
        } else if (depth <= 0) {
            take_back_builtins(name);
        }
    }
};

/* Clang would parse on to the end, in silence. */
class StopAtFatalError : public clang::ASTConsumer
{
    const clang::DiagnosticsEngine &diagnostics;

  public:
    explicit StopAtFatalError(const clang::DiagnosticsEngine &diagnostics) : diagnostics(diagnostics)
    {
    }

    bool HandleTopLevelDecl(clang::DeclGroupRef /*group*/) override
    {
        return !diagnostics.hasFatalErrorOccurred();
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
    const jet_clang_job &job;
    LLVMContext &context;
    std::unique_ptr<Module> &module;
    clang::CodeGenerator *generator = nullptr;
    DefineInlineFunctions *inline_functions = nullptr;

  public:
    GenerateModule(const jet_clang_job &job, LLVMContext &context, std::unique_ptr<Module> &module)
        : job(job), context(context), module(module)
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
        auto definer = std::make_unique<DefineInlineFunctions>(job, *generator);
        inline_functions = definer.get();
        consumers.push_back(std::make_unique<StopAtFatalError>(compiler.getDiagnostics()));
        consumers.push_back(std::move(definer));
        if (job.parenthesizes_swizzles)
            consumers.push_back(std::make_unique<ParenthesizeSwizzles>());
        consumers.push_back(std::move(created));
        return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
    }

    void ExecuteAction() override
    {
        clang::CompilerInstance &compiler = getCompilerInstance();
        compiler.createSema(getTranslationUnitKind(), nullptr);
        compiler.getPreprocessor().setTokenWatcher(NameWatcher(job, compiler.getSema()));
        clang::ASTFrontendAction::ExecuteAction();
        if (compiler.getDiagnostics().hasErrorOccurred())
            return;
        inline_functions->set_linkages();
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

    compiler.setVirtualFileSystem(jet_make_clang_files(job));
    compiler.createDiagnostics(new clang::TextDiagnosticPrinter(log, compiler.getDiagnosticOpts()));
    compiler.setVerboseOutputStream(log);

    std::unique_ptr<Module> module;
    GenerateModule action(job, context, module);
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
