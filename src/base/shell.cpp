#include "base/shell.h"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/text.h"
#include "platform/system.h"

namespace shipshape {
namespace {

std::string windows_word(std::string text) {
    // PowerShell takes curly quotes for straight ones.
    constexpr std::array live_in_double_quotes{"$", "`", "%", "!", "\"", "\u201C", "\u201D", "\u201E"};
    if (std::ranges::none_of(live_in_double_quotes,
                             [&](const char* mark) { return text.find(mark) != std::string::npos; }))
        return '"' + text + (text.ends_with('\\') ? "\\\"" : "\"");
    for (const std::string quote : {"'", "\u2018", "\u2019", "\u201A", "\u201B"})
        text = replaced(text, quote, std::string(quote).append(quote));
    return "'" + text + "'";
}

}  // namespace

Quoting usual_quoting() {
    // Git Bash sets this.
    static const bool is_windows = host_system() == System::windows && environment_variable("MSYSTEM").empty();
    return is_windows ? Quoting::windows : Quoting::posix;
}

std::string shell_word(std::string_view text, Quoting quoting) {
    const std::string_view marks = quoting == Quoting::windows ? "/._-:\\" : "/._-";
    const auto is_plain = [&](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || marks.find(c) != std::string_view::npos;
    };
    if (!text.empty() && std::ranges::all_of(text, is_plain)) return std::string(text);
    return quoting == Quoting::windows ? windows_word(std::string(text))
                                       : "'" + replaced(std::string(text), "'", R"('\'')") + "'";
}

}  // namespace shipshape
