#pragma once

#include "rig/figure.h"

namespace shipshape {

/// A pose in terms that suit any build and either rest pose. With all at 0, the figure stands with its arms hanging.
struct Posture {
    struct Arm {
        double swing_deg = 0;  ///< Forward.
        double lift_deg = 0;   ///< Outward.
        double elbow_deg = 0;
    };
    struct Foot {
        double ahead = 0;  ///< In lengths of a leg, as is `lift`.
        double lift = 0;
        double pitch_deg = 0;  ///< Toes down.
    };

    // Turns are about X (bowing), Y (to its left) and Z (leaning to its right).
    Vec3 shift = Vec3::Zero();  ///< Of the hips, in lengths of a leg.
    Vec3 hips_deg = Vec3::Zero();
    Vec3 chest_deg = Vec3::Zero();
    Vec3 head_deg = Vec3::Zero();
    std::array<Arm, 2> arms;  ///< The left, then the right.
    std::array<Foot, 2> feet;
    double fall_deg = 0;  ///< Of the whole body, backward, or forward if there is much on its back.
};

/// Puts one figure, which must outlive it, into postures.
class Poser {
public:
    explicit Poser(const RiggedFigure& figure);

    [[nodiscard]] FigurePose pose(const Posture& posture) const;
    [[nodiscard]] double leg_length() const { return leg_length_; }

private:
    void pose_arm(const Posture::Arm& arm, int side, FigurePose& pose) const;
    void pose_leg(const Posture::Foot& foot, int side, FigurePose& pose) const;
    void fall(double angle_deg, FigurePose& pose) const;

    const RiggedFigure& figure_;
    const Skeleton& skeleton_;
    double leg_length_;
    double hanging_deg_;  ///< How far out an arm must hang to clear the body.
    bool falls_forward_ = false;
};

}  // namespace shipshape
