#include "lod/posed_instances.h"

#include <algorithm>
#include <set>

#include "model/descent.h"
#include "model/test_poses.h"

namespace shipshape {
namespace {

using Joints = std::shared_ptr<const std::vector<Affine>>;

/// A frame that lengthens every vector at least as much as each frame that it has been shown.
class CoveringFrame {
public:
    void cover(const Affine& frame) {
        const double stretch = largest_stretch(frame.linear());
        if (!base_) {
            const bool is_flat = std::abs(frame.linear().determinant()) <= 1e-9 * std::pow(stretch, 3);
            base_ = frame;
            if (is_flat) base_->linear().setIdentity();
            inverse_ = base_->linear().inverse();
        }
        factor_ = std::max(factor_, largest_stretch(frame.linear() * inverse_));
        largest_ = std::max(largest_, stretch);
    }

    [[nodiscard]] Affine frame() const {
        Affine frame = base_.value_or(Affine::Identity());
        if (std::abs(factor_ - 1) > 1e-6 && factor_ > 0) frame.linear() *= factor_;
        // Copies stretched along different axes are covered more tightly by one even scale.
        if (largest_ > 0 && std::abs(frame.linear().determinant()) > 1.01 * std::pow(largest_, 3)) {
            frame.linear() = largest_ * Mat3::Identity();
        }
        return frame;
    }

private:
    std::optional<Affine> base_;
    Mat3 inverse_ = Mat3::Identity();
    double factor_ = 0;
    double largest_ = 0;
};

/// What is gathered for one mesh as the poses go by.
struct Gathered {
    CoveringFrame rigid;
    std::set<std::vector<float>> rigid_weights;
    std::set<std::pair<const void*, std::vector<float>>> skinned;
};

void note_frame(const Affine& frame, MeshInstances& instances) {
    const double stretch = largest_stretch(frame.linear());
    instances.stretch = std::max(instances.stretch, stretch);
    instances.is_squashed |= std::abs(frame.linear().determinant()) < 0.2 * std::pow(stretch, 3);
}

bool are_equal(const std::vector<Affine>& a, const std::vector<Affine>& b) {
    return std::ranges::equal(a, b, [](const Affine& x, const Affine& y) { return x.matrix() == y.matrix(); });
}

}  // namespace

std::vector<MeshInstances> find_posed_instances(const Model& model, std::span<const TestPose> poses,
                                                const std::vector<Part>& parts) {
    const Joints no_joints = std::make_shared<const std::vector<Affine>>();
    std::vector<MeshInstances> all(model.meshes.size(), {.stretch = 0});
    std::vector<Gathered> gathered(model.meshes.size());
    std::vector<Joints> rest_joints;
    std::vector<bool> is_moved(model.nodes.size());
    for (const Part& part : parts) is_moved[part.node] = true;
    for (const Clip& clip : model.clips) {
        for (const Track& track : clip.tracks) {
            if (track.channel == Channel::rotation) is_moved[track.node] = true;
        }
    }
    is_moved = with_descendants(model, std::move(is_moved));
    for (std::size_t pose = 0; pose < poses.size(); ++pose) {
        const WorldPose world_pose = resolve(model, poses[pose]);
        std::vector<Joints> joints;
        for (std::size_t skin = 0; skin < model.skins.size(); ++skin) {
            std::vector<Affine> matrices = joint_matrices(model.skins[skin], world_pose);
            const bool is_at_rest = pose > 0 && are_equal(matrices, *rest_joints[skin]);
            joints.push_back(is_at_rest ? rest_joints[skin]
                                        : std::make_shared<const std::vector<Affine>>(std::move(matrices)));
        }
        if (pose == 0) rest_joints = joints;

        for (std::size_t index = 0; index < model.nodes.size(); ++index) {
            const Node& node = model.nodes[index];
            if (node.mesh < 0) continue;
            MeshInstances& instances = all[node.mesh];
            Gathered& seen = gathered[node.mesh];
            const std::vector<float>& weights = world_pose.weights[index];
            if (pose == 0) instances.copies += copy_count(node);
            if (node.skin >= 0) {
                if (!seen.skinned.emplace(joints[node.skin].get(), weights).second) continue;
                instances.shapes.push_back({weights, joints[node.skin], world_pose.world[index], pose});
                for (const Affine& joint : *joints[node.skin]) note_frame(joint, instances);
                continue;
            }
            instances.is_moved |= is_moved[index];
            for (const Affine& copy : copy_transforms(node)) {
                seen.rigid.cover(world_pose.world[index] * copy);
                note_frame(world_pose.world[index] * copy, instances);
            }
            if (seen.rigid_weights.insert(weights).second)
                instances.shapes.push_back({weights, no_joints, Affine::Identity(), pose});
        }
    }
    for (std::size_t mesh = 0; mesh < all.size(); ++mesh) {
        if (all[mesh].shapes.empty()) all[mesh].shapes.push_back({{}, no_joints});
        if (all[mesh].stretch == 0) all[mesh].stretch = 1;
        for (PosedInstance& instance : all[mesh].shapes) {
            if (instance.joints->empty()) instance.frame = gathered[mesh].rigid.frame();
        }
    }
    return all;
}

std::uint64_t drawn_count(const std::vector<Mesh>& meshes, const std::vector<MeshInstances>& instances) {
    std::uint64_t count = 0;
    for (std::size_t mesh = 0; mesh < meshes.size(); ++mesh)
        count += instances[mesh].copies * triangle_count(meshes[mesh]);
    return count;
}

Surface surface_of(const Mesh& mesh, const PosedInstance& instance) {
    Surface surface;
    append_mesh(surface, mesh, instance.weights, *instance.joints, instance.frame);
    return surface;
}

}  // namespace shipshape
