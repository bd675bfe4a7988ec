#include "platform/files.h"
#include "platform/host_node.h"

namespace shipshape {
namespace {

std::error_code error_of(const nlohmann::json& answer) {
    return {answer.contains("errno") ? answer["errno"].get<int>() : 0, std::generic_category()};
}

}  // namespace

std::error_code read_at(const Path& path, std::uint64_t offset, std::span<std::uint8_t> bytes) {
    return error_of(call_host("readAt", {{"path", path.string()}, {"offset", offset}}, bytes));
}

std::error_code write_new_file(const Path& path, std::span<const std::uint8_t> bytes, Durability durability) {
    return error_of(
        call_host("writeNewFile", {{"path", path.string()}, {"flushes", durability == Durability::power_loss}}, bytes));
}

std::error_code replace_file(const Path& from, const Path& to) {
    return error_of(call_host("replaceFile", {{"from", from.string()}, {"to", to.string()}}));
}

std::optional<FileStatus> file_status(const Path& path) {
    const nlohmann::json status = call_host("fileStatus", {{"path", path.string()}});
    if (error_of(status)) return std::nullopt;
    // They come as text, since they have more digits than JavaScript's numbers hold.
    const auto number = [&](const char* key) { return std::stoull(status.at(key).get<std::string>()); };
    return FileStatus{number("size"), number("identity"), std::chrono::nanoseconds(number("modified")),
                      std::chrono::nanoseconds(number("changed"))};
}

bool exchange_folders(const Path& /*a*/, const Path& /*b*/) {
    return false;
}

std::error_code lock_folder(const Path& folder, SystemLock& lock) {
    const nlohmann::json held = call_host("lockFolder", {{"path", folder.string()}});
    if (const std::error_code error = error_of(held)) return error;
    lock = SystemLock(nullptr, [held](void*) { call_host("unlockFolder", held); });
    return {};
}

}  // namespace shipshape
