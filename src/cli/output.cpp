#include "cli/output.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/problem_json.h"
#include "base/shell.h"
#include "base/text.h"
#include "platform/console.h"
#include "platform/system.h"

namespace shipshape::cli {

void print(std::string_view text) {
    if (!write_to(Standard::output, text)) fail("standard output cannot be written", "free some disk space there");
}

void print_note(std::string_view text) {
    write_to(Standard::errors, fmt::format("{}\n", text));
}

void print_problems(std::string_view label, const std::vector<Problem>& problems) {
    static const bool has_colour = is_terminal(Standard::errors) && environment_variable("NO_COLOR").empty();
    const char* colour = label == "error" ? "31" : label == "warning" ? "33" : "36";
    const std::string shown = has_colour ? fmt::format("\033[1;{}m{}\033[0m", colour, label) : std::string(label);
    for (const Problem& problem : problems) print_note(fmt::format("{}: {}", shown, to_text(problem)));
}

Status reporting_errors(bool json, const std::function<Status()>& work) {
    Status status = Status::bad_input;
    const std::optional<Problem> error = attempt("", [&] { status = work(); });
    if (!error) return status;
    print_problems("error", {*error});
    if (json) write_to(Standard::output, to_pretty_text({{"ok", false}, {"errors", to_json_list({*error})}}));
    return Status::bad_input;
}

std::string table(const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::size_t> widths;
    for (const std::vector<std::string>& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column)
            widths[column] = std::max(widths[column], row[column].size());
    }
    std::string text;
    for (const std::vector<std::string>& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const bool is_left = column == 0 || column + 1 == widths.size();
            text += is_left ? fmt::format("{:<{}}  ", row[column], widths[column])
                            : fmt::format("{:>{}}  ", row[column], widths[column]);
        }
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

std::string saved_line(std::string_view what, const std::filesystem::path& settings) {
    const std::filesystem::path folder = settings.has_parent_path() ? settings.parent_path() : ".";
    return printable(fmt::format("Saved the {} in {}; shipshape build {} repeats it.", what, settings.string(),
                                 shell_word(folder.string()))) +
           "\n";
}

}  // namespace shipshape::cli
