#pragma once

#include <string>
#include <utility>

#include "shipshape/verify.h"

namespace shipshape {

/// Who made a file, which decides how much of the contract is enforced.
enum class Producer : std::uint8_t {
    shipshape,  ///< Its output is exact, so any difference fails.
    another,    ///< Only what a game would notice fails; the rest is a warning.
};

/// Collects the verdict on one file.
class Findings {
public:
    Findings(FileVerdict& verdict, Producer producer) : verdict_(verdict), producer_(producer) {}

    void fail(std::string rule, std::string message, std::string remedy) {
        verdict_.failures.push_back({verdict_.file, std::move(rule), std::move(message), std::move(remedy)});
    }

    void warn(std::string rule, std::string message, std::string remedy) {
        verdict_.warnings.push_back({verdict_.file, std::move(rule), std::move(message), std::move(remedy)});
    }

    void notice(std::string rule, std::string message, std::string remedy) {
        verdict_.notices.push_back({verdict_.file, std::move(rule), std::move(message), std::move(remedy)});
    }

    /// A breach of the contract that is only a warning in another optimiser's file.
    void soft_failure(std::string rule, std::string message, std::string remedy) {
        auto& list = is_exact() ? verdict_.failures : verdict_.warnings;
        list.push_back({verdict_.file, std::move(rule), std::move(message), std::move(remedy)});
    }

    [[nodiscard]] bool is_exact() const { return producer_ == Producer::shipshape; }

private:
    FileVerdict& verdict_;
    Producer producer_;
};

}  // namespace shipshape
