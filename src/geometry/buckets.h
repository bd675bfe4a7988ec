#pragma once

#include <cstdint>
#include <numeric>
#include <span>
#include <vector>

namespace shipshape {

/// For each key, the positions at which it stands in a list: with an index buffer, the corners at each vertex.
class Buckets {
public:
    Buckets() = default;
    Buckets(std::span<const std::uint32_t> keys, std::size_t key_count) : starts_(key_count + 2), items_(keys.size()) {
        for (const std::uint32_t key : keys) ++starts_[key + 2];
        std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
        for (std::uint32_t i = 0; i < keys.size(); ++i) items_[starts_[keys[i] + 1]++] = i;
    }

    std::span<const std::uint32_t> operator[](std::size_t key) const {
        return std::span(items_).subspan(starts_[key], starts_[key + 1] - starts_[key]);
    }

private:
    std::vector<std::uint32_t> starts_;
    std::vector<std::uint32_t> items_;
};

}  // namespace shipshape
