#include "edit/clip_file.h"

#include "contract/humanoid.h"
#include "contract/own_extras.h"

namespace shipshape {

Model make_clip_file(const Model& model, std::vector<Clip> clips) {
    Model file{.clips = std::move(clips), .scene = model.scene, .copyright = model.copyright};
    for (const Node& node : model.nodes)
        file.nodes.push_back({node.name, node.parent, node.children, node.rest, node.matrix});
    for (std::size_t node = 0; node < model.nodes.size(); ++node) {
        if (const Json bone = own_extra(model.nodes[node].carried, "bone"); bone.is_string())
            declare_bone(file.nodes[node], bone.get<std::string>());
    }
    // Engines take a node for a bone only if a skin lists it.
    for (const Skin& skin : model.skins)
        file.skins.push_back({skin.name, skin.joints, skin.inverse_binds, skin.skeleton});
    for (const Scene& scene : model.scenes) file.scenes.push_back({scene.name, scene.roots});
    return file;
}

void shorten_skeleton(Model& file) {
    const auto shortened = [](const auto& numbers) {
        const double largest = numbers.cwiseAbs().maxCoeff();
        const double scale = largest > 1e-15 ? std::pow(10.0, 6 - std::floor(std::log10(largest))) : 1;
        return (((numbers * scale).array().round() / scale) + 0.0).matrix().eval();
    };
    for (Node& node : file.nodes) {
        node.rest.translation = shortened(node.rest.translation);
        node.rest.rotation.coeffs() = shortened(node.rest.rotation.coeffs());
        node.rest.scale = shortened(node.rest.scale);
    }
    for (Skin& skin : file.skins) std::ranges::fill(skin.inverse_binds, Affine::Identity());
}

}  // namespace shipshape
