#include "compiler/llvm/clang_files.h"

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

} // namespace

IntrusiveRefCntPtr<vfs::FileSystem> jet_make_clang_files(const jet_clang_job &job)
{
    return makeIntrusiveRefCnt<CallbackFileSystem>(job);
}
