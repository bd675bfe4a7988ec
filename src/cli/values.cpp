#include "cli/values.h"

#include <algorithm>
#include <sstream>

#include "base/text.h"
#include "shipshape/problem.h"

namespace shipshape::cli {

void refuse_value(const std::string& text, const std::string& form) {
    throw Error({"", "bad-usage", json_string(text) + " cannot be read", "write " + form});
}

std::vector<std::vector<double>> number_groups(const std::string& text, const std::string& form,
                                               const std::vector<std::vector<std::size_t>>& shapes) {
    std::istringstream stream(text);
    std::vector<std::vector<double>> groups;
    std::vector<std::size_t> shape;
    char mark = ':';
    do {
        double number = 0;
        if ((mark != ':' && mark != ',') || !(stream >> number)) refuse_value(text, form);
        if (mark == ':') groups.emplace_back();
        groups.back().push_back(number);
    } while (stream >> mark);
    shape.reserve(groups.size());
    for (const std::vector<double>& group : groups) shape.push_back(group.size());
    if (std::ranges::find(shapes, shape) == shapes.end()) refuse_value(text, form);
    return groups;
}

JointMarks read_marks(const std::vector<std::string>& texts) {
    constexpr const char* form = "--mark JOINT@X,Y,Z";
    JointMarks marks;
    for (const std::string& text : texts) {
        const std::size_t at = text.rfind('@');
        if (at == std::string::npos) refuse_value(text, form);
        std::ranges::copy(number_groups(text.substr(at + 1), form, {{3}}).front(), marks[text.substr(0, at)].begin());
    }
    return marks;
}

}  // namespace shipshape::cli
