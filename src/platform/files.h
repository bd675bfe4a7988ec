#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <system_error>

namespace shipshape {

// What `std::filesystem` cannot do. `base/files.h` turns these failures into messages for users.

using Path = std::filesystem::path;

/// How much a written file must survive.
enum class Durability : std::uint8_t {
    process_crash,  ///< Enough for files that carry their own checksum and can be made again.
    power_loss,
};

/// Fills all of `bytes` from `offset`. A file that ends before that gives `std::errc::io_error`.
std::error_code read_at(const Path& path, std::uint64_t offset, std::span<std::uint8_t> bytes);

/// Fails if the file exists.
std::error_code write_new_file(const Path& path, std::span<const std::uint8_t> bytes, Durability durability);

/// Gives a file the name of another, in one step.
std::error_code replace_file(const Path& from, const Path& to);

/// What the file system knows of a file without reading it. Times are since the Unix epoch.
struct FileStatus {
    std::uint64_t size = 0;
    std::uint64_t identity = 0;  ///< Changes when another file takes its name.
    std::chrono::nanoseconds modified{};
    std::chrono::nanoseconds changed{};  ///< Unlike `modified`, no tool can set this back.
};

std::optional<FileStatus> file_status(const Path& path);

/// Swaps two folders in one step. False where the file system cannot.
bool exchange_folders(const Path& a, const Path& b);

/// Held for as long as it is kept. The system releases it on a crash.
using SystemLock = std::shared_ptr<void>;

/// Waits until no other process has locked the same folder.
std::error_code lock_folder(const Path& folder, SystemLock& lock);

}  // namespace shipshape
