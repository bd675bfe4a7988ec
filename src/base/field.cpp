#include "base/field.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "base/text.h"

namespace shipshape {
namespace {

std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : a) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + (letter == b[j] ? 0 : 1)});
            diagonal = std::exchange(row[j + 1], best);
        }
    }
    return row.back();
}

}  // namespace

void Field::refuse(std::string_view complaint) const {
    fail(fmt::format("{} {}", path_.empty() ? "the top level" : path_, complaint), remedy_);
}

void Field::expect(bool holds, std::string_view what) const {
    if (holds) return;
    if (!*this) refuse(fmt::format("is missing; it must be {}", what));
    refuse(fmt::format("must be {}, not {}", what, to_json_text(*value_).substr(0, 60)));
}

Field Field::operator[](std::string_view key) const {
    const Json* member = nullptr;
    if (*this) {
        expect(value_->is_object(), "an object");
        if (const auto found = value_->find(key); found != value_->end()) member = &*found;
    }
    return {member, path_.empty() ? std::string(key) : path_ + "." + std::string(key), remedy_};
}

Field Field::item(std::size_t index) const {
    return {index < size() ? &(*value_)[index] : nullptr, path_ + "[" + std::to_string(index) + "]", remedy_};
}

std::size_t Field::size() const {
    if (!*this) return 0;
    expect(value_->is_array(), "a list");
    return value_->size();
}

std::vector<Field> Field::items() const {
    std::vector<Field> all;
    all.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) all.push_back(item(i));
    return all;
}

std::vector<std::pair<std::string, Field>> Field::members() const {
    std::vector<std::pair<std::string, Field>> all;
    if (!*this) return all;
    expect(value_->is_object(), "an object");
    for (const auto& member : value_->items()) all.emplace_back(member.key(), (*this)[member.key()]);
    return all;
}

const Json& Field::json() const {
    expect(static_cast<bool>(*this), "given");
    return *value_;
}

std::string Field::text() const {
    expect(*this && value_->is_string(), "text");
    return value_->get<std::string>();
}

double Field::number() const {
    expect(*this && value_->is_number(), "a number");
    return value_->get<double>();
}

std::uint64_t Field::whole() const {
    const double value = *this && value_->is_number() ? value_->get<double>() : -1;
    expect(value >= 0 && value < 0x1p53 && value == std::floor(value), "a whole number, 0 or more");
    return static_cast<std::uint64_t>(value);
}

double Field::number_within(double low, double high) const {
    const double value = number();
    if (std::isnan(value) || value < low || value > high) expect(false, fmt::format("from {} to {}", low, high));
    return value;
}

int Field::integer_within(int low, int high) const {
    const double value = number_within(low, high);
    expect(value == std::floor(value), "a whole number");
    return static_cast<int>(value);
}

bool Field::flag_or(bool absent) const {
    if (!*this) return absent;
    expect(value_->is_boolean(), "true or false");
    return value_->get<bool>();
}

std::vector<std::string> Field::texts() const {
    std::vector<std::string> all;
    for (const Field& field : items()) all.push_back(field.text());
    return all;
}

std::vector<double> Field::numbers(std::size_t count) const {
    expect(size() == count, fmt::format("a list of {} numbers", count));
    std::vector<double> all;
    for (const Field& field : items()) all.push_back(field.number());
    return all;
}

int Field::index(std::size_t count) const {
    const std::uint64_t value = whole();
    if (value >= count)
        refuse(fmt::format("is out of range: it is {}, and the list has {}", value, counted(count, "item")));
    return static_cast<int>(value);
}

std::size_t Field::choice(const std::vector<std::string_view>& choices) const {
    const auto found = std::ranges::find(choices, text());
    if (found == choices.end()) expect(false, fmt::format("one of {}", fmt::join(choices, ", ")));
    return static_cast<std::size_t>(found - choices.begin());
}

void Field::allow_only(const std::vector<std::string_view>& keys) const {
    for (const auto& [key, field] : members()) {
        if (std::ranges::find(keys, key) != keys.end()) continue;
        const auto distance = [&](std::string_view known) { return edit_distance(lower_case(key), lower_case(known)); };
        const std::string_view nearest = std::ranges::min(keys, {}, distance);
        fail(fmt::format("unknown key {}", json_string(field.path())),
             distance(nearest) <= 2 ? fmt::format("did you mean \"{}\"?", nearest)
                                    : fmt::format("use one of {}", fmt::join(keys, ", ")));
    }
}

}  // namespace shipshape
