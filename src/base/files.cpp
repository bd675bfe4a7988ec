#include "base/files.h"

#include <algorithm>
#include <system_error>

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"
#include "platform/system.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;
[[noreturn]] void cannot_read(const Path& path, const std::string& cause) {
    throw Error({path.string(), "unreadable", "cannot be read: " + cause, "check the path and its permissions"});
}

[[noreturn]] void cannot_write(const Path& path, const std::error_code& error) {
    const bool full = error == std::errc::no_space_on_device || error == std::errc::file_too_large;
    throw Error({path.string(), "unwritable", "cannot be written: " + error.message(),
                 full ? "free some disk space, and run again" : "check the folder and its permissions"});
}

}  // namespace

Blob read_file(const Path& path) {
    return read_file_part(path, 0, UINT64_MAX);
}

Blob read_file_part(const Path& path, std::uint64_t offset, std::uint64_t length) {
    std::error_code error;
    const std::uint64_t whole = fs::file_size(path, error);
    if (error) cannot_read(path, error.message());
    const std::uint64_t size = std::min(length, whole - std::min(offset, whole));
    if (size > limits::file_bytes) {
        throw Error({path.string(), "too-large",
                     fmt::format("the file has {} (limit {})", byte_size(size), byte_size(limits::file_bytes)),
                     "split it into smaller models"});
    }
    Bytes bytes(size);
    error = read_at(path, offset, bytes);
    if (error) cannot_read(path, error == std::errc::io_error ? "it ended early" : error.message());
    return Blob(std::move(bytes));
}

StagedFile::StagedFile(Path path, ByteView bytes, Durability durability)
    : path_(std::move(path)),
      partial_(path_.parent_path() / fmt::format(".{:08x}{:08x}.partial", random_bits(), random_bits())) {
    std::error_code error;
    if (path_.has_parent_path()) fs::create_directories(path_.parent_path(), error);
    if (!error) error = write_new_file(partial_, bytes, durability);
    if (!error) return;
    std::error_code ignored;
    fs::remove(partial_, ignored);
    cannot_write(path_, error);
}

StagedFile::~StagedFile() {
    std::error_code ignored;
    if (!partial_.empty()) fs::remove(partial_, ignored);
}

void StagedFile::commit() {
    if (const std::error_code error = replace_file(partial_, path_)) cannot_write(path_, error);
    partial_.clear();
}

Path behind_links(const Path& path) {
    if (is_dangling(path)) cannot_read(path, "it is a link that leads nowhere");
    return fs::is_symlink(path) ? fs::canonical(path) : path;
}

bool is_dangling(const Path& path) {
    std::error_code error;
    return fs::is_symlink(path, error) && !fs::exists(path, error);
}

void write_file(const Path& path, ByteView bytes, Durability durability) {
    StagedFile(path, bytes, durability).commit();
}

bool file_holds(const Path& path, ByteView bytes) {
    std::error_code error;
    if (fs::file_size(path, error) != bytes.size()) return false;
    const Blob held = read_file(path);
    return text_of(held.view()) == text_of(bytes);
}

bool leads_outside(const Path& relative) {
    return relative.has_root_path() || std::ranges::find(relative, "..") != relative.end();
}

bool is_inside(const Path& path, const Path& folder) {
    const Path relative =
        fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
    return !relative.empty() && *relative.begin() != "..";
}

FolderLock::FolderLock(const Path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (!error) error = lock_folder(folder, lock_);
    if (error) cannot_write(folder, error);
}

}  // namespace shipshape
