#pragma once

#include <cassert>
#include <cstddef>

namespace shipshape {

/// A list that never allocates, for hot loops. The caller sees that it does not overflow.
template <class Item, std::size_t Capacity>
class InlineVector {  // NOLINT(cppcoreguidelines-pro-type-member-init)
public:
    void push_back(const Item& item) {
        assert(size_ < Capacity);
        items_[size_++] = item;
    }

    void clear() { size_ = 0; }

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    const Item& operator[](std::size_t index) const { return items_[index]; }

    Item* begin() { return items_; }
    Item* end() { return items_ + size_; }
    [[nodiscard]] const Item* begin() const { return items_; }
    [[nodiscard]] const Item* end() const { return items_ + size_; }

    // A union leaves the items unset.
    InlineVector() {}  // NOLINT(modernize-use-equals-default)

private:
    union {
        Item items_[Capacity];  // NOLINT(modernize-avoid-c-arrays)
    };
    std::size_t size_ = 0;
};

}  // namespace shipshape
