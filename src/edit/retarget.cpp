#include "edit/retarget.h"

#include <algorithm>

#include "contract/gait.h"

namespace shipshape {
namespace {

/// A foot this near the ground, as a share of its leg, is on it.
constexpr double contact_share = 0.05;

/// A bone of the target, and the source's that it follows.
struct Link {
    int to = -1;
    int from = -1;
    int after = -1;   ///< The target's bone before it in the limb or trunk.
    int to_tip = -1;  ///< The bones that the two point at.
    int from_tip = -1;
    bool is_limb = false;
    Quat offset = Quat::Identity();  ///< From the source bone's world rotation to the target's.
};

void link_chain(const HumanoidRig& from, const HumanoidRig& to, const std::vector<std::string>& keys,
                const std::string& side, int after, std::vector<Link>& links) {
    const std::size_t first = links.size();
    for (const std::string& key : keys) {
        const Link link{to.skeleton.bone(key + side), from.skeleton.bone(key + side), after};
        if (link.to < 0 || link.from < 0 || std::ranges::find(links, link.to, &Link::to) != links.end()) continue;
        if (links.size() > first) {
            links.back().to_tip = link.to;
            links.back().from_tip = link.from;
        }
        links.push_back(link);
        links.back().is_limb = std::ranges::find(limb_keys, key) != limb_keys.end();
        after = link.to;
    }
}

/// Each comes after the link that it hangs from.
std::vector<Link> find_links(const HumanoidRig& from, const HumanoidRig& to) {
    std::vector<Link> links{{to.skeleton.hips, from.skeleton.hips}};
    const std::vector<int>& spine = to.skeleton.spine;
    const std::vector<int>& other = from.skeleton.spine;
    for (std::size_t i = 0; i < spine.size() && !other.empty(); ++i) {
        links.push_back(
            {spine[i], other[((((i + 1) * other.size()) + spine.size() - 1) / spine.size()) - 1], links.back().to});
    }
    const int chest = links.back().to;
    link_chain(from, to, {"neck", "head"}, "", chest, links);
    for (const std::string side : {".l", ".r"}) {
        link_chain(from, to, {"thigh", "shin", "foot", "toes"}, side, to.skeleton.hips, links);
        link_chain(from, to, {"shoulder", "upperarm", "forearm", "hand"}, side, chest, links);
        const int hand = links.back().to;
        for (const std::string finger : {"thumb", "index", "middle", "ring", "pinky"}) {
            link_chain(from, to, {finger + "1", finger + "2", finger + "3"}, side, hand, links);
        }
    }
    return links;
}

Quat rotation_of(const Affine& world) {
    return to_trs(world).rotation;
}

Quat shortest_turn(const Vec3& from, const Vec3& to) {
    const Vec3 about = from.cross(to);
    if (about.squaredNorm() == 0) return Quat::Identity();
    return Quat(Eigen::AngleAxisd(radians(angle_deg(from, to)), about.normalized()));
}

/// Columns: left, up and front.
Mat3 frame_of(const Vec3& left, const Vec3& up) {
    Mat3 frame;
    frame.col(1) = up.normalized();
    frame.col(2) = left.cross(up).normalized();
    frame.col(0) = frame.col(1).cross(frame.col(2));
    return frame.allFinite() && frame.determinant() > 0.5 ? frame : Mat3::Identity();
}

Vec3 nearest_axis(const Vec3& direction) {
    int axis = 0;
    direction.cwiseAbs().maxCoeff(&axis);
    return std::copysign(1.0, direction[axis]) * Vec3::Unit(axis);
}

/// A figure in one pose.
struct Body {
    const Humanoid& skeleton;
    WorldPose world_pose;

    [[nodiscard]] Vec3 at(int node) const { return world_pose.world[node].translation(); }
    [[nodiscard]] Vec3 at(const std::string& key) const { return at(skeleton.bone(key)); }
    [[nodiscard]] Vec3 across(const std::string& key) const { return at(key + ".l") - at(key + ".r"); }
    [[nodiscard]] Vec3 between(const std::string& key) const { return (at(key + ".l") + at(key + ".r")) / 2; }
    [[nodiscard]] Vec3 up() const { return between("upperarm") - between("thigh"); }

    /// The coordinate axes that it stands along, unless it is turned from them as a whole.
    [[nodiscard]] Mat3 axes() const {
        const Vec3 left = across("thigh");
        return frame_of(stands_askew(skeleton, world_pose) ? left : nearest_axis(left), nearest_axis(up()));
    }

    [[nodiscard]] double leg_m() const {
        const double thigh_m = (at("shin.l") - at("thigh.l")).norm();
        return thigh_m + (skeleton.bone("foot.l") < 0 ? thigh_m : (at("foot.l") - at("shin.l")).norm());
    }

    /// A file of clips often has some frame of a clip in place of a rest pose.
    [[nodiscard]] bool is_neutral() const {
        const Vec3 left = axes().col(0);
        return std::ranges::all_of(limb_keys,
                                   [&](const char* key) { return across(key).cross(left).norm() < 0.08 * leg_m(); });
    }
};

class Retargeter {
public:
    Retargeter(const Clip& clip, const HumanoidRig& from, const HumanoidRig& to)
        : clip_(clip),
          from_(from),
          to_(to),
          from_rest_{from.skeleton, rest_world_pose(from.model)},
          to_rest_{to.skeleton, rest_world_pose(to.model)},
          upright_(Mat3(to_rest_.axes() * from_rest_.axes().transpose())),
          scale_(to_rest_.leg_m() / std::max(from_rest_.leg_m(), 1e-30)),
          up_(to_rest_.axes().col(1)),
          links_(find_links(from, to)),
          soles_(to.model),
          ground_m_(lowest_sole_m(to_rest_.world_pose)) {
        line_up();
    }

    [[nodiscard]] Clip run() const {
        std::vector<float> times_s;
        std::vector<Body> frames;
        for (const double time_s : probe_times_s({&clip_})) {
            if (!times_s.empty() && static_cast<float>(time_s) <= times_s.back()) continue;
            times_s.push_back(static_cast<float>(time_s));
            frames.push_back({from_.skeleton, world_pose_at(from_.model, clip_, time_s)});
        }
        const std::vector<double> clearances_m = foot_clearances_m(frames);
        Clip result{clip_.name, {}, clip_.carried};
        for (const Link& link : links_) {
            result.tracks.push_back({link.to, Channel::rotation, Interpolation::linear, times_s, {4}});
            if (is_loose(link))
                result.tracks.push_back({link.to, Channel::translation, Interpolation::linear, times_s, {3}});
        }
        for (std::size_t frame = 0; frame < frames.size(); ++frame) {
            const Pose pose = grounded_pose(frames[frame], clearances_m[frame]);
            for (Track& track : result.tracks) append_key(pose.local[track.node], track);
        }
        if (const std::optional<double> speed = recorded_speed(clip_)) record_speed(result, *speed * scale_);
        return result;
    }

private:
    /// The hips, and a foot that hangs from the root to be driven by IK, must be moved as well as turned.
    [[nodiscard]] bool is_loose(const Link& link) const {
        return link.after < 0 || !hangs_from(to_.model, link.to, link.after);
    }

    /// Finds the turn that puts each target bone into the source's rest pose. Between neutral rests only the limbs
    /// differ in pose: the slope of a foot, a collarbone or a spine is the body's own, and is left alone.
    void line_up() {
        const bool is_posed = !from_rest_.is_neutral();
        const auto trunk_turn = [&](const char* key) {
            if (!is_posed) return Quat::Identity();
            return Quat(Mat3(frame_of(upright_ * from_rest_.across(key), upright_ * from_rest_.up()) *
                             frame_of(to_rest_.across(key), to_rest_.up()).transpose()));
        };
        std::map<int, Quat> turns;
        for (Link& link : links_) {
            const bool is_foot = link.to == to_.skeleton.bone("foot.l") || link.to == to_.skeleton.bone("foot.r");
            Quat turn = link.after < 0         ? trunk_turn("thigh")
                        : is_foot && !is_posed ? Quat::Identity()
                                               : turns.at(link.after);
            if (!to_.skeleton.spine.empty() && link.to == to_.skeleton.spine.back()) turn = trunk_turn("upperarm");
            if (link.to_tip >= 0 && (link.is_limb || (is_posed && is_foot))) {
                turn = shortest_turn(turn * (to_rest_.at(link.to_tip) - to_rest_.at(link.to)),
                                     upright_ * (from_rest_.at(link.from_tip) - from_rest_.at(link.from))) *
                       turn;
            }
            turns[link.to] = turn;
            link.offset = (upright_ * rotation_of(from_rest_.world_pose.world[link.from])).inverse() * turn *
                          rotation_of(to_rest_.world_pose.world[link.to]);
        }
    }

    /// For each frame, how far the source's lower foot is off the ground, at the target's scale.
    [[nodiscard]] std::vector<double> foot_clearances_m(const std::vector<Body>& frames) const {
        std::vector<double> clearances(frames.size(), std::numeric_limits<double>::infinity());
        const auto height = [&](const Body& body, int node) { return up_.dot(upright_ * body.at(node)); };
        for (const std::string key : {"foot.l", "foot.r", "toes.l", "toes.r"}) {
            const int node = from_.skeleton.bone(key);
            if (node < 0) continue;
            double standing = height(from_rest_, node);
            if (!from_rest_.is_neutral())
                standing = height(
                    *std::ranges::min_element(frames, {}, [&](const Body& body) { return height(body, node); }), node);
            for (std::size_t i = 0; i < frames.size(); ++i)
                clearances[i] = std::min(clearances[i], scale_ * (height(frames[i], node) - standing));
        }
        const double contact_m = contact_share * to_rest_.leg_m();
        for (double& clearance : clearances)
            clearance = std::clamp(2 * (clearance - contact_m), 0.0, std::max(clearance, 0.0));
        return clearances;
    }

    [[nodiscard]] Pose follow(const Body& source, const Vec3& hips) const {
        Pose pose = rest_pose(to_.model);
        const auto world_of = [&](int node) {
            Affine world = Affine::Identity();
            for (; node >= 0; node = to_.model.nodes[node].parent) world = to_matrix(pose.local[node]) * world;
            return world;
        };
        for (const Link& link : links_) {
            const Affine above = world_of(to_.model.nodes[link.to].parent);
            Trs& local = pose.local[link.to];
            local.rotation = (rotation_of(above).inverse() * upright_ *
                              rotation_of(source.world_pose.world[link.from]) * link.offset)
                                 .normalized();
            if (!is_loose(link)) continue;
            const Vec3 place = link.after < 0
                                   ? hips
                                   : Vec3(world_of(link.after) *
                                          (to_rest_.world_pose.world[link.after].inverse() * to_rest_.at(link.to)));
            local.translation = above.inverse() * place;
        }
        return pose;
    }

    [[nodiscard]] double lowest_sole_m(const WorldPose& world_pose) const {
        double least = std::numeric_limits<double>::infinity();
        for (const Vec3& point : soles_.in(world_pose)) least = std::min(least, up_.dot(point));
        return least;
    }

    [[nodiscard]] Pose grounded_pose(const Body& source, double clearance_m) const {
        const Vec3 hips = to_rest_.at(to_.skeleton.hips) +
                          scale_ * (upright_ * (source.at(from_.skeleton.hips) - from_rest_.at(from_.skeleton.hips)));
        Pose pose = follow(source, hips);
        const double lift_m = ground_m_ + clearance_m - lowest_sole_m(resolve(to_.model, pose));
        return std::isfinite(lift_m) ? follow(source, hips + lift_m * up_) : pose;
    }

    const Clip& clip_;
    const HumanoidRig& from_;
    const HumanoidRig& to_;
    Body from_rest_;
    Body to_rest_;
    Quat upright_;  ///< Stands the source the way that the target stands.
    double scale_;
    Vec3 up_;
    std::vector<Link> links_;
    GroundContacts soles_;
    double ground_m_;
};

}  // namespace

Clip retarget(const Clip& clip, const HumanoidRig& from, const HumanoidRig& to) {
    return Retargeter(clip, from, to).run();
}

std::vector<int> retargeted_nodes(const HumanoidRig& from, const HumanoidRig& to) {
    std::vector<int> nodes;
    for (const Link& link : find_links(from, to)) {
        // A bone follows its twin's world rotation, which holds the motion of all that is above it.
        for (int node = link.from; node >= 0; node = from.model.nodes[node].parent) nodes.push_back(node);
    }
    return nodes;
}

}  // namespace shipshape
