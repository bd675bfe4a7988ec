#pragma once

#include <exception>
#include <string>

namespace shipshape {

/// Something that a user should know about a file: an error, a warning or a failed check.
struct Problem {
    std::string file;     ///< As the user named it. Empty when no file is at fault.
    std::string rule;     ///< A stable key for programs, such as `pivot-moved`.
    std::string message;  ///< The thing and the measurement.
    std::string remedy;   ///< The way out.

    bool operator==(const Problem&) const = default;
};

/// `file: message`, and the remedy on a second line. Control characters in names are escaped.
std::string to_text(const Problem& problem);

/// Bad usage or input. The command line exits with status 2.
class Error : public std::exception {
public:
    explicit Error(Problem problem);
    [[nodiscard]] const Problem& problem() const noexcept { return problem_; }
    [[nodiscard]] const char* what() const noexcept override { return text_.c_str(); }

private:
    Problem problem_;
    std::string text_;
};

}  // namespace shipshape
