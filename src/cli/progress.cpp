#include "cli/progress.h"

#include <chrono>

#include <fmt/format.h>

#include "platform/console.h"

namespace shipshape::cli {

std::function<void(std::size_t, std::size_t)> progress_bar(const std::string& label) {
    if (auto parent = parent_progress()) return parent;
    if (!is_terminal(Standard::errors)) return {};
    return [label, start = std::chrono::steady_clock::now()](std::size_t done, std::size_t total) {
        constexpr std::size_t width = 30;
        const auto seconds = (std::chrono::steady_clock::now() - start) / std::chrono::seconds(1);
        write_to(Standard::errors, done >= total ? "\r\033[K"
                                                 : fmt::format("\r{} [{:<{}}] {}/{}, {}:{:02}\033[K", label,
                                                               std::string(width * done / total, '='), width, done,
                                                               total, seconds / 60, seconds % 60));
    };
}

}  // namespace shipshape::cli
