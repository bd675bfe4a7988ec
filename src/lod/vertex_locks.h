#pragma once

#include <map>
#include <optional>
#include <set>
#include <span>
#include <vector>

#include "lod/combined_mesh.h"
#include "lod/shape_error.h"

namespace shipshape {

/// The vertices of a combined mesh that the simplifier may not remove. `kept` is always a result of the simplifier:
/// triangles of wedges.
class VertexLocks {
public:
    explicit VertexLocks(const CombinedMesh& combined) : combined_(combined), flags_(combined.flags) {}

    [[nodiscard]] const std::uint8_t* flags() const { return flags_.data(); }

    void lock_all(std::span<const std::uint32_t> kept);

    /// A primitive that vanished would take its material with it, so its largest triangle is locked. Returns whether
    /// there was one.
    bool lock_vanished(std::span<const std::uint32_t> kept);

    /// Locks the removed vertex that is nearest to each fault. A fault that outlives its locks gets ever more of them,
    /// round it and round its triangle. Returns whether it found any.
    bool lock_faults(std::vector<Fault> faults, std::span<const std::uint32_t> kept);

private:
    void lock(std::uint32_t wedge);
    [[nodiscard]] std::optional<std::uint32_t> nearest_removed(std::uint32_t start, const std::vector<bool>& is_kept,
                                                               const std::set<std::uint32_t>& new_locks) const;

    const CombinedMesh& combined_;
    std::vector<std::uint8_t> flags_;
    std::map<std::uint32_t, int> faults_at_point_;
};

}  // namespace shipshape
