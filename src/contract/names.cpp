#include "contract/names.h"

#include <cctype>

#include "base/text.h"

namespace shipshape {
namespace {

enum class Letter : std::uint8_t { other, lower, upper, digit };

Letter letter_at(std::string_view name, std::size_t i) {
    const char c = i < name.size() ? name[i] : ' ';
    if (c >= 'a' && c <= 'z') return Letter::lower;
    if (c >= 'A' && c <= 'Z') return Letter::upper;
    return c >= '0' && c <= '9' ? Letter::digit : Letter::other;
}

bool begins_word(std::string_view name, std::size_t i) {
    const Letter before = i == 0 ? Letter::other : letter_at(name, i - 1);
    const Letter here = letter_at(name, i);
    if (before == Letter::upper && here == Letter::upper) return letter_at(name, i + 1) == Letter::lower;
    return before != here && (before != Letter::upper || here != Letter::lower);
}

}  // namespace

std::string normalised(std::string_view name) {
    std::string kept;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (letter_at(name, i) != Letter::other) kept += name[i];
    }
    return lower_case(kept);
}

std::string first_word(std::string_view name) {
    return lower_case(name.substr(0, name.find_first_of("_-. ")));
}

std::vector<std::string> words_of(std::string_view name) {
    std::vector<std::string> words;
    for (std::size_t i = 0; i < name.size(); ++i) {
        if (letter_at(name, i) == Letter::other) continue;
        if (begins_word(name, i)) words.emplace_back();
        words.back() += static_cast<char>(std::tolower(name[i]));
    }
    return words;
}

std::string_view without_rig_prefix(std::string_view name) {
    if (const std::size_t end = name.find_last_of(":|"); end != std::string_view::npos) name.remove_prefix(end + 1);
    for (const std::string_view prefix : {"b_", "def-", "bip01"}) {
        if (lower_case(name.substr(0, prefix.size())) == prefix) return name.substr(prefix.size());
    }
    return name;
}

std::string_view without_copy_number(std::string_view name) {
    const std::size_t mark = name.find_last_not_of("0123456789");
    const bool has_number =
        mark != std::string_view::npos && mark + 1 < name.size() && (name[mark] == '.' || name[mark] == '_');
    return has_number ? name.substr(0, mark) : name;
}

}  // namespace shipshape
