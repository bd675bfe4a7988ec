#include <cerrno>
#include <cstdio>
#include <memory>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/files.h"

namespace shipshape {

namespace {

using OpenFile = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::error_code last_error() {
    return {errno, std::generic_category()};
}

std::chrono::nanoseconds since_epoch(const timespec& time) {
    return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

}  // namespace

std::error_code read_at(const Path& path, std::uint64_t offset, std::span<std::uint8_t> bytes) {
    const OpenFile file(std::fopen(path.c_str(), "rb"), std::fclose);
    if (!file) return last_error();
    const bool is_read = bytes.empty() || (fseeko(file.get(), static_cast<off_t>(offset), SEEK_SET) == 0 &&
                                           std::fread(bytes.data(), bytes.size(), 1, file.get()) == 1);
    return is_read ? std::error_code() : std::make_error_code(std::errc::io_error);
}

std::error_code write_new_file(const Path& path, std::span<const std::uint8_t> bytes, Durability durability) {
    const OpenFile file(std::fopen(path.c_str(), "wbx"), std::fclose);
    const bool written = file && (bytes.empty() || std::fwrite(bytes.data(), bytes.size(), 1, file.get()) == 1) &&
                         std::fflush(file.get()) == 0 &&
                         (durability == Durability::process_crash || fsync(fileno(file.get())) == 0);
    return written ? std::error_code() : last_error();
}

std::error_code replace_file(const Path& from, const Path& to) {
    return std::rename(from.c_str(), to.c_str()) == 0 ? std::error_code() : last_error();
}

std::optional<FileStatus> file_status(const Path& path) {
    struct stat status{};
    if (stat(path.c_str(), &status) != 0) return std::nullopt;
#ifdef __APPLE__
    const auto [modified, changed] = std::pair(status.st_mtimespec, status.st_ctimespec);
#else
    const auto [modified, changed] = std::pair(status.st_mtim, status.st_ctim);
#endif
    return FileStatus{static_cast<std::uint64_t>(status.st_size), status.st_ino, since_epoch(modified),
                      since_epoch(changed)};
}

bool exchange_folders(const Path& a, const Path& b) {
#ifdef __APPLE__
    return renamex_np(a.c_str(), b.c_str(), RENAME_SWAP) == 0;
#else
    return renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0;
#endif
}

std::error_code lock_folder(const Path& folder, SystemLock& lock) {
    while (true) {
        const int descriptor = open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
        if (descriptor < 0) return last_error();
        lock = SystemLock(nullptr, [descriptor](void*) { close(descriptor); });
        // Some network file systems have no locks. Writes are atomic there too, and the last one wins.
        flock(descriptor, LOCK_EX);
        // Whoever held it may have put another folder in its place.
        struct stat locked{};
        const std::optional<FileStatus> named = file_status(folder);
        if (fstat(descriptor, &locked) != 0 || !named || locked.st_ino == named->identity) return {};
    }
}

}  // namespace shipshape
