#pragma once

#include <algorithm>
#include <deque>
#include <memory>

#include "base/once_map.h"

namespace shipshape {

/// Keeps the last few values that were asked for, since a page asks for the same thing by several routes at once.
template <class Value>
class RecentResults {
public:
    std::shared_ptr<const Value> get(const std::string& key, const std::function<Value()>& make) {
        const std::shared_ptr<Slot> slot = slot_of(key);
        return {slot, &slot->get(0, make)};
    }

private:
    using Slot = OnceMap<int, Value>;
    using Entry = std::pair<std::string, std::shared_ptr<Slot>>;

    std::shared_ptr<Slot> slot_of(const std::string& key) {
        constexpr std::size_t most_kept = 3;
        const std::scoped_lock lock(mutex_);
        if (const auto found = std::ranges::find(entries_, key, &Entry::first); found != entries_.end())
            return found->second;
        if (entries_.size() == most_kept) entries_.pop_front();
        return entries_.emplace_back(key, std::make_shared<Slot>()).second;
    }

    std::mutex mutex_;
    std::deque<Entry> entries_;
};

}  // namespace shipshape
