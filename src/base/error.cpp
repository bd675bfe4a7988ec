#include "base/error.h"

#include <filesystem>
#include <new>

#include "base/text.h"

namespace shipshape {

std::string to_text(const Problem& problem) {
    std::string text = printable(problem.file.empty() ? problem.message : problem.file + ": " + problem.message);
    if (!problem.remedy.empty()) text += "\n  fix: " + printable(problem.remedy);
    return text;
}

Error::Error(Problem problem) : problem_(std::move(problem)), text_(to_text(problem_)) {}

void fail(std::string cause, std::string remedy) {
    throw Error({"", "bad-input", std::move(cause), std::move(remedy)});
}

std::optional<Problem> attempt(const std::string& file, const std::function<void()>& work) {
    try {
        about_file(file, work);
        return std::nullopt;
    } catch (const Error& error) {
        return error.problem();
    } catch (const std::filesystem::filesystem_error& error) {
        return Problem{error.path1().string(), "file-system", error.code().message(),
                       "check the path and its permissions"};
    } catch (const std::bad_alloc&) {
        return Problem{file, "out-of-memory", "there is not enough memory for it",
                       "use fewer jobs (-j 1), or a machine with more memory"};
    } catch (const std::exception& error) {
        return Problem{file, "internal", std::string("internal error: ") + error.what(),
                       "report this to Shipshape, with the file"};
    }
}

void or_throw(const std::function<void()>& work) {
    if (std::optional<Problem> problem = attempt("", work)) throw Error(std::move(*problem));
}

void add_problems(Problems& all, Problems found, const std::string& file) {
    for (Problem& problem : found) {
        if (problem.file.empty()) problem.file = file;
        all.push_back(std::move(problem));
    }
}

}  // namespace shipshape
