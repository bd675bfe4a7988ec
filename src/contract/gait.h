#pragma once

#include <optional>
#include <vector>

#include "model/pose.h"

namespace shipshape {

/// A few of the vertices that a model stands on, to follow through its clips cheaply.
class GroundContacts {
public:
    explicit GroundContacts(const Model& model);

    /// In model space. Empty for a model with no mesh.
    [[nodiscard]] std::vector<Vec3> in(const WorldPose& world_pose) const;

    [[nodiscard]] double height_m() const { return height_m_; }

private:
    const Model& model_;
    std::vector<std::pair<int, Primitive>> pieces_;  ///< Each with the node that holds it.
    double height_m_ = 0;
};

WorldPose world_pose_at(const Model& model, const Clip& clip, double time_s);

/// How far a clip carries the whole model over the ground, from its start to its end.
Vec3 travel_m(const Model& model, const Clip& clip);

/// The speed, in metres a second, at which a walk's feet do not slide: what the clip's extras record, or else that of
/// its root motion, or else that of its planted feet. Empty when it has none.
std::optional<double> ground_speed(const Model& model, const Clip& clip);

/// In `extras.shipshape.speed`, where it outlives the removal of root motion.
std::optional<double> recorded_speed(const Clip& clip);
void record_speed(Clip& clip, double metres_per_second);

}  // namespace shipshape
