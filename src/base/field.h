#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/json.h"

namespace shipshape {

/// A place in a JSON document, present or not. Reading it as the wrong thing is an error that gives its path
/// (`meshes[2].primitives[0].indices`). A `null` counts as absent.
class Field {
public:
    /// `remedy` ends every error about this document, and must outlive the field, as must `root`.
    Field(const Json& root, const char* remedy) : value_(&root), remedy_(remedy) {}

    explicit operator bool() const { return value_ != nullptr && !value_->is_null(); }
    Field operator[](std::string_view key) const;
    [[nodiscard]] Field item(std::size_t index) const;

    /// Of an array or an object; none when absent.
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<Field> items() const;
    [[nodiscard]] std::vector<std::pair<std::string, Field>> members() const;

    [[nodiscard]] const Json& json() const;
    [[nodiscard]] std::string text() const;
    [[nodiscard]] double number() const;
    [[nodiscard]] std::uint64_t whole() const;
    [[nodiscard]] double number_within(double low, double high) const;
    [[nodiscard]] int integer_within(int low, int high) const;
    [[nodiscard]] std::string text_or(std::string_view absent) const { return *this ? text() : std::string(absent); }
    [[nodiscard]] double number_or(double absent) const { return *this ? number() : absent; }
    [[nodiscard]] std::uint64_t whole_or(std::uint64_t absent) const { return *this ? whole() : absent; }
    [[nodiscard]] bool flag_or(bool absent) const;
    [[nodiscard]] std::vector<std::string> texts() const;

    /// Exactly `count` numbers.
    [[nodiscard]] std::vector<double> numbers(std::size_t count) const;

    /// An index into a list of `count` things.
    [[nodiscard]] int index(std::size_t count) const;
    [[nodiscard]] int index_or_none(std::size_t count) const { return *this ? index(count) : -1; }

    /// The position of this text among `choices`.
    [[nodiscard]] std::size_t choice(const std::vector<std::string_view>& choices) const;

    /// Refuses any other key, suggesting the one that was probably meant.
    void allow_only(const std::vector<std::string_view>& keys) const;

    /// Throws "`path` `complaint`".
    [[noreturn]] void refuse(std::string_view complaint) const;
    [[nodiscard]] const std::string& path() const { return path_; }

private:
    Field(const Json* value, std::string path, const char* remedy)
        : value_(value), path_(std::move(path)), remedy_(remedy) {}
    void expect(bool holds, std::string_view what) const;

    const Json* value_;
    std::string path_;
    const char* remedy_;
};

}  // namespace shipshape
