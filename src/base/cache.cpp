#include "base/cache.h"

#include <cmath>

#include "base/fingerprint.h"
#include "platform/system.h"

namespace shipshape {
namespace {

constexpr std::size_t checksum_size = 32;

/// Covers the key too, so that an entry under another's name is damage as well.
std::string checksum(const std::string& key, ByteView bytes) {
    return Hasher().add(key).add(bytes).hex();
}

std::string path_of(const std::string& key) {
    return key.substr(0, 2) + "/" + key.substr(2);
}

/// The library in another program uses that program's maths functions, which round in their own way.
std::string rounding_of_maths() {
    Hasher results;
    const volatile double step = 0.00777;  // Or the compiler would work the results out itself.
    for (int i = 1; i <= 128; ++i) {
        const double x = step * i;
        results.add(std::sin(9 * x)).add(std::asin(x)).add(std::atan2(x, 0.3)).add(std::hypot(x, 0.3));
        results.add(std::log10(x)).add(std::pow(x, 2.4));
    }
    return results.hex();
}

}  // namespace

CacheBackend folder_cache(const Path& folder) {
    const auto read = [folder](const std::string& path) {
        std::optional<Blob> entry;
        std::error_code error;
        if (!std::filesystem::exists(folder / path, error) || attempt("", [&] { entry = read_file(folder / path); }))
            return entry;
        std::filesystem::last_write_time(folder / path, std::filesystem::file_time_type::clock::now(), error);
        return entry;
    };
    const auto write = [folder](const std::string& path, ByteView bytes) {
        if (attempt("", [&] { write_file(folder / path, bytes, Durability::process_crash); }))
            fail("its folder takes no more files", "free some space there, or name another folder with --cache");
    };
    return {folder.string(), read, write};
}

std::optional<Blob> Cache::get(const std::string& key) {
    if (!is_on() || is_unreadable_) return std::nullopt;
    std::optional<Blob> entry;
    if (std::optional<Problem> problem = attempt("", [&] { entry = backend_.read(path_of(key)); })) {
        is_unreadable_ = true;
        std::call_once(first_failure_, [&] { failure_ = std::move(problem); });
    }
    if (!entry || entry->size() < checksum_size) return std::nullopt;
    Blob bytes = entry->slice(checksum_size, entry->size() - checksum_size);
    if (!text_of(entry->view()).starts_with(checksum(key, bytes.view()))) return std::nullopt;
    return bytes;
}

void Cache::put(const std::string& key, ByteView bytes) {
    if (!is_on() || is_unreadable_ || is_unwritable_) return;
    Bytes entry;
    entry.reserve(checksum_size + bytes.size());
    append(entry, bytes_of(checksum(key, bytes)));
    append(entry, bytes);
    if (std::optional<Problem> problem = attempt("", [&] { backend_.write(path_of(key), entry); })) {
        is_unwritable_ = true;
        std::call_once(first_failure_, [&] { failure_ = std::move(problem); });
    }
}

Problems Cache::warnings() const {
    if (!failure_) return {};
    return {{backend_.name, "cache-unwritable",
             "the cache cannot be written, so the next build will redo this work: " + failure_->message,
             failure_->remedy}};
}

bool is_cache_entry(const std::string& path) {
    constexpr const char* digits = "0123456789abcdef";
    return path.size() == checksum_size + 1 && path.find_first_not_of(digits) == 2 && path[2] == '/' &&
           path.find_first_not_of(digits, 3) == std::string::npos;
}

Hasher job_key(std::string_view job) {
    static const std::string maths = rounding_of_maths();
    Hasher key;
    key.add(code_fingerprint()).add(maths).add(job);
    return key;
}

Path chosen_cache_folder(bool wanted, const std::string& named) {
    if (named.find("://") != std::string::npos)
        throw Error({named, "bad-usage", "the cache must be a folder", "name one, or use --no-cache"});
    if (!wanted) return {};
    if (!named.empty()) return named;
    const Path caches = user_cache_folder();
    return caches.empty() ? caches : caches / "shipshape";
}

}  // namespace shipshape
