#include "base/text.h"

#include <algorithm>
#include <cctype>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/json.h"

namespace shipshape {

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return lower;
}

std::string printable(std::string_view text) {
    std::string safe;
    for (const char c : text) {
        const auto byte = static_cast<unsigned char>(c);
        // U+0080 to U+009F are controls too: U+009B alone begins an escape sequence.
        const bool is_high_control = byte >= 0x80 && byte <= 0x9F && safe.ends_with('\xC2');
        if (is_high_control) safe.pop_back();
        safe += is_high_control || std::iscntrl(byte) != 0 ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
    }
    return safe;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    for (std::size_t at = text.find(from); at != std::string::npos; at = text.find(from, at + to.size()))
        text.replace(at, from.size(), to);
    return text;
}

std::string json_string(std::string_view text) {
    return to_json_text(Json(text));
}

double tidy(double value) {
    return std::isfinite(value)
               ? from_json_text(fmt::format("{:.8e}", std::abs(value) < 1e-12 ? 0 : value)).get<double>()
               : value;
}

std::string percent(double share) {
    const double value = share * 100;
    if (value >= 100) return fmt::format("{:.0f}%", value);
    if (value > 0 && value < 0.001) return "<0.001%";
    return fmt::format("{:.3g}%", value);
}

std::string byte_size(std::uint64_t bytes) {
    auto value = static_cast<double>(bytes);
    for (const char* unit : {"B", "kB", "MB"}) {
        if (value < 999.5) return fmt::format("{:.3g} {}", value, unit);
        value /= 1000;
    }
    return fmt::format("{:.2f} GB", value);
}

std::string grouped(std::uint64_t number) {
    return fmt::format("{}", fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string some_of(std::span<const std::string> names) {
    constexpr std::size_t shown = 5;
    if (names.size() <= shown + 1) return fmt::format("{}", fmt::join(names, ", "));
    return fmt::format("{} and {} more", fmt::join(names.first(shown), ", "), names.size() - shown);
}

}  // namespace shipshape
