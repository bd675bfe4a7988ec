#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>

namespace shipshape {

/// Values that are each made once, by the first thread that asks. Others that ask meanwhile wait.
template <class Key, class Value>
class OnceMap {
public:
    const Value& get(const Key& key, const std::function<Value()>& make) {
        Entry& entry = entry_of(key);
        const std::scoped_lock lock(entry.mutex);
        if (!entry.value) entry.value.emplace(make());
        return *entry.value;
    }

private:
    struct Entry {
        std::mutex mutex;
        std::optional<Value> value;
    };

    Entry& entry_of(const Key& key) {
        const std::scoped_lock lock(mutex_);
        return entries_[key];
    }

    std::mutex mutex_;
    std::map<Key, Entry> entries_;
};

/// One such value.
template <class Value>
class Lazy {
public:
    explicit Lazy(std::function<Value()> make) : make_(std::move(make)) {}

    const Value& get() { return value_.get(0, make_); }

private:
    std::function<Value()> make_;
    OnceMap<int, Value> value_;
};

}  // namespace shipshape
