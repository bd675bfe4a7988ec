#pragma once

#include <string>
#include <utility>

#include "shipshape/verify.h"

namespace shipshape {

/// Who made a file, which decides how much of the contract is enforced.
enum class Maker : std::uint8_t {
    shipshape,  ///< Its output is exact, so any difference fails.
    another,    ///< Only what a game would notice fails; the rest is a warning.
};

/// Collects the verdict on one file.
class Findings {
public:
    Findings(FileVerdict& verdict, Maker maker) : verdict_(verdict), maker_(maker) {}

    void fail(std::string rule, std::string message, std::string remedy) {
        verdict_.failures.push_back({verdict_.file, std::move(rule), std::move(message), std::move(remedy)});
    }

    void warn(std::string rule, std::string message, std::string remedy) {
        verdict_.warnings.push_back({verdict_.file, std::move(rule), std::move(message), std::move(remedy)});
    }

    /// A breach of the contract that the gate forgives in another optimiser's file.
    void blemish(std::string rule, std::string message, std::string remedy) {
        auto& list = is_exact() ? verdict_.failures : verdict_.warnings;
        list.push_back({verdict_.file, std::move(rule), std::move(message), std::move(remedy)});
    }

    [[nodiscard]] bool is_exact() const { return maker_ == Maker::shipshape; }

private:
    FileVerdict& verdict_;
    Maker maker_;
};

}  // namespace shipshape
