#include <cmath>

#include "base/json.h"
#include "verify/rules.h"

namespace shipshape {
namespace {

std::string loss_in(const Json& before, const Json& after, const std::string& path) {
    if (before.is_object() && (after.is_object() || after.is_null())) {
        for (const auto& [key, value] : before.get_ref<const Json::object_t&>()) {
            std::string inner = path;
            inner += "." + key;
            if (!after.contains(key)) return inner;
            if (std::string loss = loss_in(value, after[key], inner); !loss.empty()) return loss;
        }
        return "";
    }
    if (before.is_array() && after.is_array() && before.size() == after.size()) {
        for (std::size_t i = 0; i < before.size(); ++i) {
            std::string loss = loss_in(before[i], after[i], path + "[" + std::to_string(i) + "]");
            if (!loss.empty()) return loss;
        }
        return "";
    }
    if (before.is_number() && after.is_number() && (before.is_number_float() || after.is_number_float())) {
        const double number = before.get<double>();
        return std::abs(number - after.get<double>()) <= 1e-6 * std::abs(number) + 1e-9 ? "" : path;
    }
    return before == after ? "" : path;
}

}  // namespace

std::string first_loss(const std::string& before, const std::string& after, const std::string& name) {
    if (before.empty() || before == after) return "";
    return loss_in(from_json_text(before), from_json_text(after), name);
}

}  // namespace shipshape
