#pragma once

#include <algorithm>
#include <cstdint>

#include "base/error.h"
#include "base/limits.h"
#include "base/text.h"

namespace shipshape {

/// How much a file may still unpack to. It is charged before each allocation whose size the file declares.
class DecodeBudget {
public:
    explicit DecodeBudget(std::uint64_t input_bytes)
        : limit_(std::min(limits::decoded_bytes, limits::free_expansion + (limits::expansion * input_bytes))) {}

    void charge(std::uint64_t bytes) {
        spent_ += bytes;
        if (spent_ <= limit_) return;
        fail("it declares at least " + byte_size(spent_) + " of data; the limit for a file of its size is " +
                 byte_size(limit_),
             "export it again, or split it into smaller models");
    }

private:
    std::uint64_t limit_;
    std::uint64_t spent_ = 0;
};

}  // namespace shipshape
