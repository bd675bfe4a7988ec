#pragma once

#include "base/once_map.h"
#include "render/appearance.h"
#include "verify/findings.h"
#include "verify/posing.h"

namespace shipshape {

/// Draws a master and its shipped files from all round, and compares the pictures. Any thread may use it.
class AppearanceRule {
public:
    /// The master must outlive it.
    explicit AppearanceRule(const Master& master);

    /// From views and poses that `build` did not tune for. A `stated` score that the file misses is a failure; looking
    /// much worse than the tier's bounds is a warning. Either leaves a picture at `diff`, unless that is empty.
    AppearanceScore check(const Pairing& lod, const Tier& tier, const std::optional<AppearanceScore>& stated,
                          const Path& diff, Findings& findings);

private:
    struct Comparison {
        const Reference* reference = nullptr;
        PosedScene posed;
        Appearance appearance;
    };

    Comparison compare(const Pairing& lod, const RenderScene& copy, const Tier& tier, ViewSet set);

    const Master& master_;
    RenderScene scene_;
    std::vector<TestPose> test_poses_;
    OnceMap<std::pair<int, ViewSet>, Reference> references_;
};

}  // namespace shipshape
