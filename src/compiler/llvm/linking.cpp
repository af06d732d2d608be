#include "compiler/llvm/linking.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Transforms/Utils/Cloning.h>

using namespace llvm;

namespace
{

class Declarer final : public ValueMaterializer
{
    Module &module;

  public:
    SmallVector<GlobalValue *> declared;

    explicit Declarer(Module &module) : module(module)
    {
    }

    Value *materialize(Value *value) override
    {
        if (auto *symbol = dyn_cast<GlobalObject>(value))
            declared.push_back(symbol);
        if (auto *function = dyn_cast<Function>(value)) {
            Function *copy = Function::Create(function->getFunctionType(), GlobalValue::ExternalLinkage,
                                              function->getName(), module);
            copy->copyAttributesFrom(function);
            return copy;
        }
        if (auto *variable = dyn_cast<GlobalVariable>(value)) {
            auto *copy =
                new GlobalVariable(module, variable->getValueType(), variable->isConstant(),
                                   GlobalValue::ExternalLinkage, nullptr, variable->getName(), nullptr,
                                   GlobalValue::NotThreadLocal, variable->getAddressSpace());
            copy->copyAttributesFrom(variable);
            return copy;
        }
        return nullptr;
    }
};

class TargetTypeReplacer final : public ValueMapTypeRemapper
{
    Type *replacement;
    DenseMap<Type *, Type *> known;

    Type *rebuild(Type *type)
    {
        if (type->isTargetExtTy())
            return replacement;
        SmallVector<Type *> parts;
        for (Type *part : type->subtypes())
            parts.push_back(remapType(part));
        if (ArrayRef(parts) == type->subtypes())
            return type;
        if (auto *function = dyn_cast<FunctionType>(type))
            return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
        if (auto *record = dyn_cast<StructType>(type))
            return StructType::get(type->getContext(), parts, record->isPacked());
        return ArrayType::get(parts[0], type->getArrayNumElements());
    }

  public:
    explicit TargetTypeReplacer(Type *replacement) : replacement(replacement)
    {
    }

    Type *remapType(Type *type) override
    {
        if (Type *result = known.lookup(type))
            return result;
        Type *result = rebuild(type);
        known[type] = result;
        return result;
    }
};

void change_signature(Function &function, FunctionType *type)
{
    Function *changed = Function::Create(type, function.getLinkage(), function.getAddressSpace());
    function.getParent()->getFunctionList().insert(function.getIterator(), changed);
    changed->copyAttributesFrom(&function);
    changed->copyMetadata(&function, 0);
    changed->takeName(&function);
    changed->splice(changed->begin(), &function);
    for (auto [before, after] : zip(function.args(), changed->args()))
        before.replaceAllUsesWith(&after);
    function.replaceAllUsesWith(changed);
    function.eraseFromParent();
}

GlobalObject *copy_definition(Value *definition, ValueToValueMapTy &copies, Declarer &declarer)
{
    auto *copy = cast<GlobalObject>(MapValue(definition, copies, RF_None, nullptr, &declarer));
    if (auto *variable = dyn_cast<GlobalVariable>(definition)) {
        cast<GlobalVariable>(copy)->setInitializer(
            MapValue(variable->getInitializer(), copies, RF_None, nullptr, &declarer));
        return copy;
    }
    auto *function = cast<Function>(definition);
    for (auto [before, after] : zip(function->args(), cast<Function>(copy)->args()))
        copies[&before] = &after;
    SmallVector<ReturnInst *> returns;
    CloneFunctionInto(cast<Function>(copy), function, copies, CloneFunctionChangeType::ClonedModule, returns,
                      "", nullptr, nullptr, &declarer);
    return copy;
}

} // namespace

struct jet_linker : Linker {
    using Linker::Linker;
};

jet_linker *jet_linker_create(LLVMModuleRef destination)
{
    return new jet_linker(*unwrap(destination));
}

bool jet_linker_add(jet_linker *linker, LLVMModuleRef source, bool only_needed)
{
    return !linker->linkInModule(std::unique_ptr<Module>(unwrap(source)),
                                 only_needed ? Linker::LinkOnlyNeeded : Linker::None);
}

void jet_linker_destroy(jet_linker *linker)
{
    delete linker;
}

LLVMModuleRef jet_extract_definitions(const LLVMValueRef *definitions, size_t count)
{
    auto *module = new Module("", unwrap(definitions[0])->getContext());
    Declarer declarer(*module);
    ValueToValueMapTy copies;
    for (LLVMValueRef definition : ArrayRef(definitions, count))
        copy_definition(unwrap(definition), copies, declarer);
    return wrap(module);
}

LLVMModuleRef jet_copy_reachable(LLVMValueRef function)
{
    const Module &source = *unwrap<Function>(function)->getParent();
    auto module = std::make_unique<Module>("", source.getContext());
    module->setTargetTriple(source.getTargetTriple());
    module->setDataLayout(source.getDataLayout());
    Declarer declarer(*module);
    ValueToValueMapTy copies;
    MapValue(unwrap(function), copies, RF_None, nullptr, &declarer);
    while (!declarer.declared.empty()) {
        GlobalValue *symbol = declarer.declared.pop_back_val();
        if (Error error = symbol->materialize()) {
            source.getContext().emitError(toString(std::move(error)));
            return nullptr;
        }
        if (symbol->isDeclaration())
            continue;
        GlobalObject *copy = copy_definition(symbol, copies, declarer);
        copy->setLinkage(symbol->getLinkage());
        if (auto *variable = dyn_cast<GlobalVariable>(symbol))
            copy->copyMetadata(variable, 0);
    }
    return wrap(module.release());
}

void jet_replace_target_types(LLVMModuleRef module, LLVMTypeRef replacement)
{
    TargetTypeReplacer replacer(unwrap(replacement));
    for (Function &function : make_early_inc_range(*unwrap(module))) {
        ValueToValueMapTy values;
        RemapFunction(function, values, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &replacer);
        auto *type = cast<FunctionType>(replacer.remapType(function.getFunctionType()));
        if (type != function.getFunctionType())
            change_signature(function, type);
    }
}

bool jet_is_target_intrinsic(LLVMValueRef function)
{
    return unwrap<Function>(function)->isTargetIntrinsic();
}

void jet_resolve_aliases(LLVMModuleRef module)
{
    for (GlobalAlias &alias : make_early_inc_range(unwrap(module)->aliases())) {
        alias.replaceAllUsesWith(alias.getAliasee());
        alias.eraseFromParent();
    }
}

char *jet_demangle(const char *name)
{
    return StringRef(name).starts_with("_Z") ? itaniumDemangle(name) : nullptr;
}
