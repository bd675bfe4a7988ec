#include <fmt/format.h>

#include "platform/api_windows.h"
#include "platform/files.h"

namespace shipshape {
namespace {

constexpr DWORD pause_ms = 30;
constexpr int most_tries_while_busy = 100;

/// Others may go on using it, as on other systems. It may be a folder.
Handle open_shared(const Path& path, DWORD access, DWORD creation) {
    return owned(CreateFileW(path.c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                             creation, FILE_FLAG_BACKUP_SEMANTICS, nullptr));
}

std::uint64_t joined(DWORD high, DWORD low) {
    return (std::uint64_t{high} << 32U) | low;
}

/// Windows counts in steps of 100 ns from 1601.
std::chrono::nanoseconds since_epoch(LARGE_INTEGER time) {
    constexpr std::int64_t steps_to_1970 = 116'444'736'000'000'000;
    return std::chrono::nanoseconds(100 * std::max<std::int64_t>(time.QuadPart - steps_to_1970, 0));
}

}  // namespace

std::error_code read_at(const Path& path, std::uint64_t offset, std::span<std::uint8_t> bytes) {
    const Handle file = open_shared(path, GENERIC_READ, OPEN_EXISTING);
    if (!file) return last_system_error();
    if (bytes.empty()) return {};
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32U);
    DWORD count = 0;
    ReadFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()), &count, &place);
    return count == bytes.size() ? std::error_code() : std::make_error_code(std::errc::io_error);
}

std::error_code write_new_file(const Path& path, std::span<const std::uint8_t> bytes, Durability durability) {
    const Handle file = open_shared(path, GENERIC_WRITE, CREATE_NEW);
    DWORD count = 0;
    const bool is_written = file &&
                            (bytes.empty() || WriteFile(file.get(), bytes.data(), static_cast<DWORD>(bytes.size()),
                                                        &count, nullptr) != 0) &&
                            (durability == Durability::process_crash || FlushFileBuffers(file.get()) != 0);
    return is_written ? std::error_code() : last_system_error();
}

std::error_code replace_file(const Path& from, const Path& to) {
    // Windows refuses while anyone has either file open, as a web server or a virus scanner has for a moment.
    for (int tries = 1; MoveFileExW(from.c_str(), to.c_str(), MOVEFILE_REPLACE_EXISTING) == 0; ++tries) {
        const bool is_busy = GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION;
        if (!is_busy || tries == most_tries_while_busy) return last_system_error();
        Sleep(pause_ms);
    }
    return {};
}

std::optional<FileStatus> file_status(const Path& path) {
    const Handle file = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING);
    BY_HANDLE_FILE_INFORMATION about{};
    FILE_BASIC_INFO times{};
    if (!file || GetFileInformationByHandle(file.get(), &about) == 0 ||
        GetFileInformationByHandleEx(file.get(), FileBasicInfo, &times, sizeof times) == 0)
        return std::nullopt;
    // FAT keeps no time of change.
    const LARGE_INTEGER changed = times.ChangeTime.QuadPart == 0 ? times.LastWriteTime : times.ChangeTime;
    return FileStatus{joined(about.nFileSizeHigh, about.nFileSizeLow),
                      joined(about.nFileIndexHigh, about.nFileIndexLow), since_epoch(times.LastWriteTime),
                      since_epoch(changed)};
}

bool exchange_folders(const Path& /*a*/, const Path& /*b*/) {
    return false;
}

// A folder that was locked here could not be listed. So a file stands for it, which the npm package names alike.
std::error_code lock_folder(const Path& folder, SystemLock& lock) {
    const std::optional<FileStatus> status = file_status(folder);
    if (!status) return last_system_error();
    const Path path = std::filesystem::temp_directory_path() / fmt::format("shipshape-{}.lock", status->identity);
    // Access is denied for the moment in which the last holder's file is being deleted.
    for (int denials = 0; denials < most_tries_while_busy; Sleep(pause_ms)) {
        Handle file = owned(
            CreateFileW(path.c_str(), GENERIC_WRITE, 0, nullptr, OPEN_ALWAYS, FILE_FLAG_DELETE_ON_CLOSE, nullptr));
        if (file) {
            lock = std::move(file);
            return {};
        }
        if (GetLastError() != ERROR_SHARING_VIOLATION) ++denials;
    }
    return last_system_error();
}

}  // namespace shipshape
