/* The files that Clang sees, which are those that its job reads. For C++ only. */
#pragma once

#include "compiler/llvm/clang.h"

#include <llvm/Support/VirtualFileSystem.h>

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> jet_make_clang_files(const jet_clang_job &job);
