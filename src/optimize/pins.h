#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "optimize/collage.h"
#include "optimize/rung_gauge.h"

namespace shipshape {

/// The vertices of a collage that the simplifier may not remove. `kept` is always a result of the simplifier:
/// triangles of wedges.
class Pins {
public:
    explicit Pins(const Collage& collage) : collage_(collage), flags_(collage.flags) {}

    [[nodiscard]] const std::uint8_t* flags() const { return flags_.data(); }

    void pin_all(std::span<const std::uint32_t> kept);

    /// A primitive that vanished would take its material with it, so its largest triangle is pinned. Returns whether
    /// there was one.
    bool pin_vanished(std::span<const std::uint32_t> kept);

    /// Pins the removed vertex that is nearest to each fault. A fault that outlives its pins gets ever more of them,
    /// round it and round its triangle. Returns whether it found any.
    bool pin_faults(std::vector<Fault> faults, std::span<const std::uint32_t> kept);

private:
    void pin(std::uint32_t wedge);
    [[nodiscard]] std::optional<std::uint32_t> nearest_removed(std::uint32_t start, const std::vector<bool>& is_kept,
                                                               const std::set<std::uint32_t>& new_pins) const;

    const Collage& collage_;
    std::vector<std::uint8_t> flags_;
    std::map<std::uint32_t, int> faults_at_point_;
};

}  // namespace shipshape
