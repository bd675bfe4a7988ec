#include "cli/output.h"

#include <algorithm>
#include <iostream>

#include <fmt/format.h>

#include "base/problem_json.h"

namespace shipshape::cli {

void print(std::string_view text) {
    std::cout << text << std::flush;
}

void print_note(std::string_view text) {
    std::cerr << text << '\n';
}

void print_problems(std::string_view label, const std::vector<Problem>& problems) {
    for (const Problem& problem : problems) print_note(fmt::format("{}: {}", label, to_text(problem)));
}

Status reporting_errors(bool json, const std::function<Status()>& work) {
    Status status = Status::bad_input;
    const std::optional<Problem> error = attempt("", [&] { status = work(); });
    if (!error) return status;
    print_problems("error", {*error});
    if (json) print(to_pretty_text({{"ok", false}, {"errors", to_json_list({*error})}}));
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

}  // namespace shipshape::cli
