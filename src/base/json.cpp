#include "base/json.h"

#include <cmath>
#include <filesystem>
#include <list>
#include <sstream>

#include <fmt/format.h>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

template class nlohmann::basic_json<>;
template class nlohmann::basic_json<nlohmann::ordered_map>;

namespace shipshape {
namespace {

/// `text` begins with a byte-order mark.
std::string utf8_from_utf16(std::string_view text) {
    const std::size_t high = text.starts_with("\xFE") ? 0 : 1;
    std::u16string units;
    for (std::size_t i = 2; i + 1 < text.size(); i += 2)
        units += static_cast<char16_t>((bytes_of(text)[i + high] << 8) | bytes_of(text)[i + 1 - high]);
    // A path is the standard library's one converter between the two.
    std::u8string utf8;
    if (text.size() % 2 != 0 || attempt("", [&] { utf8 = std::filesystem::path(units).u8string(); }))
        fail("the text is damaged UTF-16", "save it as UTF-8");
    return {utf8.begin(), utf8.end()};
}

std::string_view as_utf8(ByteView bytes, std::string& storage) {
    const std::string_view text = text_of(bytes);
    if (!text.starts_with("\xFF\xFE") && !text.starts_with("\xFE\xFF")) return text;
    storage = utf8_from_utf16(text);
    return storage;
}

/// Builds the document from the parser's events, which is where depth, size and repeated keys can be seen.
class GuardedDocument final : public nlohmann::json_sax<Json> {
public:
    explicit GuardedDocument(Json& root) : slot_(&root) {}

    bool null() override { return put(nullptr) != nullptr; }
    bool boolean(bool value) override { return put(value) != nullptr; }
    bool number_integer(number_integer_t value) override { return put(value) != nullptr; }
    bool number_unsigned(number_unsigned_t value) override { return put(value) != nullptr; }
    bool string(string_t& value) override { return put(value) != nullptr; }
    bool binary(binary_t& /*value*/) override { return false; }
    bool start_object(std::size_t /*size*/) override { return open(Json::object()); }
    bool start_array(std::size_t /*size*/) override { return open(Json::array()); }
    bool end_array() override { return close(); }

    /// JSON has one kind of number, and editors turn `1.0` into `1`, so both must give the same document.
    bool number_float(number_float_t value, const string_t& /*text*/) override {
        const bool is_whole = std::abs(value) < 0x1p53 && value == std::floor(value);
        return put(is_whole ? Json(static_cast<number_integer_t>(value)) : Json(value)) != nullptr;
    }

    bool end_object() override {
        for (; !repeats_.empty() && repeats_.back().depth == open_.size(); repeats_.pop_back()) {
            const Repeat& repeat = repeats_.back();
            if (open_.back()->at(repeat.key) == repeat.value) continue;
            fail(fmt::format("the key {} is given twice, with different values", json_string(repeat.key)),
                 "remove one of the two");
        }
        return close();
    }

    bool key(string_t& name) override {
        const auto [member, is_new] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
        slot_ = is_new ? &member->second : &repeats_.emplace_back(name, Json(), open_.size()).value;
        return true;
    }

    bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const Json::exception& error) override {
        std::string cause = error.what();
        cause = cause.substr(cause.find("] ") + 2, 240);
        if (cause.find("unexpected end of input") != std::string::npos ||
            cause.find("missing closing quote") != std::string::npos) {
            fail("the JSON is truncated: " + cause, "download or save it again");
        }
        if (cause.find("UTF-8") != std::string::npos) fail("the text is not UTF-8: " + cause, "save it as UTF-8");
        const auto says = [&](std::string_view words) { return cause.find(words) != std::string::npos; };
        if (says("object key - unexpected '}'") || says("value - unexpected ']'"))
            fail("not valid JSON: " + cause, "remove the comma before that bracket");
        if (says("while parsing object - ") || says("while parsing array - "))
            fail("not valid JSON: " + cause, "add the comma or the bracket that is missing before that place");
        fail("not valid JSON: " + cause, "correct the text at that place");
    }

private:
    struct Repeat {
        std::string key;
        Json value;
        std::size_t depth;
    };

    Json* put(Json value) {
        if (++values_ > limits::json_values) {
            fail(fmt::format("the JSON has more than {} values, which is the limit", grouped(limits::json_values)),
                 "split the file");
        }
        if (!open_.empty() && open_.back()->is_array()) return &open_.back()->emplace_back(std::move(value));
        *slot_ = std::move(value);
        return slot_;
    }

    bool open(Json container) {
        if (open_.size() >= limits::json_depth) {
            fail(fmt::format("the JSON is nested more than {} deep, which is the limit", limits::json_depth),
                 "flatten or remove the nested data");
        }
        open_.push_back(put(std::move(container)));
        return true;
    }

    bool close() {
        open_.pop_back();
        return true;
    }

    Json* slot_;
    std::vector<Json*> open_;
    std::list<Repeat> repeats_;
    std::uint64_t values_ = 0;
};

}  // namespace

std::string plain_text(ByteView bytes) {
    std::string storage;
    const std::string_view text = as_utf8(bytes, storage);
    return std::string(text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0));
}

Json parse_json(ByteView bytes) {
    if (bytes.size() > limits::json_bytes) {
        fail(fmt::format("the JSON has {} (limit {})", byte_size(bytes.size()), byte_size(limits::json_bytes)),
             "save the model as .glb");
    }
    std::string converted;
    const std::string_view text = as_utf8(bytes, converted);
    Json root;
    GuardedDocument document(root);
    Json::sax_parse(text, &document, Json::input_format_t::json, /*strict=*/true, /*ignore_comments=*/true);
    return root;
}

OrderedJson parse_ordered_json(ByteView bytes) {
    parse_json(bytes);
    std::string converted;
    return OrderedJson::parse(as_utf8(bytes, converted), nullptr, /*allow_exceptions=*/true, /*ignore_comments=*/true);
}

bool has_comments(ByteView bytes) {
    std::string converted;
    return !Json::accept(as_utf8(bytes, converted));
}

std::string to_compact_text(const OrderedJson& value) {
    std::istringstream lines(to_pretty_text(value));
    std::string text;
    std::string list;  // The lines since a `[`, while all are numbers,
    std::string row;   // and those numbers side by side.
    for (std::string line; std::getline(lines, line);) {
        const std::string_view bare = std::string_view(line).substr(line.find_first_not_of(' '));
        if (!list.empty() && (bare[0] == '-' || std::isdigit(static_cast<unsigned char>(bare[0])) != 0)) {
            list.append(line).append("\n");
            row.append(bare).append(bare.ends_with(',') ? " " : "");
            continue;
        }
        if (!list.empty() && bare[0] == ']') {
            text.append(row).append(bare).append("\n");
        } else {
            text.append(list).append(line.ends_with('[') ? "" : line + "\n");
        }
        list = line.ends_with('[') ? line + "\n" : "";
        row = line;
    }
    return text;
}

std::string to_json_text(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

Json from_json_text(std::string_view text) {
    return text.empty() ? Json() : Json::parse(text);
}

OrderedJson from_ordered_text(std::string_view text) {
    return text.empty() ? OrderedJson() : OrderedJson::parse(text);
}

std::string to_ordered_text(const OrderedJson& value) {
    return value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace);
}

std::string to_pretty_text(const OrderedJson& value) {
    return value.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

}  // namespace shipshape
