#include "base/files.h"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <random>
#include <system_error>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace shipshape {
namespace {

namespace fs = std::filesystem;
using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

[[noreturn]] void cannot_read(const Path& path, const std::string& cause) {
    throw Error({path.string(), "unreadable", "cannot be read: " + cause, "check the path and its permissions"});
}

[[noreturn]] void cannot_write(const Path& path, const std::error_code& error) {
    const bool full = error == std::errc::no_space_on_device || error == std::errc::file_too_large;
    throw Error({path.string(), "unwritable", "cannot be written: " + error.message(),
                 full ? "free some disk space, and run again" : "check the folder and its permissions"});
}

std::error_code write_new(const Path& path, ByteView bytes, Durability durability) {
    const File file(std::fopen(path.c_str(), "wbx"), std::fclose);
    const bool written = file && (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file.get()) == 1) &&
                         std::fflush(file.get()) == 0 &&
                         (durability == Durability::process_crash || fsync(fileno(file.get())) == 0);
    return written ? std::error_code() : last_error();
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
    const File file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) cannot_read(path, last_error().message());
    Bytes bytes(size);
    if (size > 0 && (fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) != 0 ||
                     std::fread(bytes.data(), size, 1, file.get()) != 1))
        cannot_read(path, "it ended early");
    return Blob(std::move(bytes));
}

void write_file(const Path& path, ByteView bytes, Durability durability) {
    std::error_code error;
    if (path.has_parent_path()) fs::create_directories(path.parent_path(), error);
    std::random_device entropy;
    const Path partial = path.parent_path() / fmt::format(".{:08x}{:08x}.partial", entropy(), entropy());
    if (!error) error = write_new(partial, bytes, durability);
    if (!error) fs::rename(partial, path, error);
    if (!error) return;
    std::error_code ignored;
    fs::remove(partial, ignored);
    cannot_write(path, error);
}

bool file_holds(const Path& path, ByteView bytes) {
    std::error_code error;
    if (fs::file_size(path, error) != bytes.size()) return false;
    const Blob held = read_file(path);
    return text_of(held.view()) == text_of(bytes);
}

bool is_inside(const Path& path, const Path& folder) {
    const Path relative =
        fs::weakly_canonical(fs::absolute(path)).lexically_relative(fs::weakly_canonical(fs::absolute(folder)));
    return !relative.empty() && *relative.begin() != "..";
}

FolderLock::FolderLock(const Path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) cannot_write(folder, error);
    while (true) {
        descriptor_ = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor_ < 0) cannot_write(folder, last_error());
        // Some network file systems have no locks. Writes are atomic there too, and the last one wins.
        flock(descriptor_, LOCK_EX);
        // Whoever held it may have put another folder in its place.
        struct stat locked{};
        struct stat named{};
        if (fstat(descriptor_, &locked) != 0 || stat(folder.c_str(), &named) != 0 || locked.st_ino == named.st_ino)
            return;
        close(descriptor_);
    }
}

FolderLock::~FolderLock() {
    close(descriptor_);
}

}  // namespace shipshape
