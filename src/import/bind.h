#pragma once

#include <optional>
#include <vector>

#include "base/error.h"
#include "edit/retarget.h"

namespace shipshape {

/// Carries the clips of one file over to a character.
class Binder {
public:
    /// Both models must outlive it.
    Binder(const Model& file, const Model& character);

    /// Whether the file's rig differs in proportions, units or axes, so that tracks cannot simply be copied.
    [[nodiscard]] bool retargets() const { return !is_same_rig_ && from_ && to_; }

    /// Throws, listing the bones, when the clip moves one that the character has no twin for, or a limb of the
    /// character would stay still. With `allow_unbound` those are warnings, as fingers always are.
    Clip bind(const Clip& clip, bool allow_unbound, Problems& warnings) const;

private:
    [[nodiscard]] bool has_same_rig() const;
    [[nodiscard]] Clip copy(const Clip& clip) const;
    void check_bound(const Clip& clip, bool allow_unbound, Problems& warnings) const;

    const Model& file_;
    const Model& character_;
    std::vector<int> twin_;  ///< For each node of the file.
    std::optional<HumanoidRig> from_;
    std::optional<HumanoidRig> to_;
    bool is_same_rig_ = false;
};

}  // namespace shipshape
