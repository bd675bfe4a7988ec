#include "edit/physics_indices.h"

#include "base/json.h"

namespace shipshape {
namespace {

void visit_indices(Json& value, std::string_view key, std::size_t count, const std::function<void(int& index)>& visit) {
    if (!value.is_structured()) return;
    for (auto member = value.begin(); member != value.end(); ++member) {
        const std::string_view name = value.is_object() ? std::string_view(member.key()) : "";
        if (name == key && member->is_number_unsigned() && member->get<std::size_t>() < count) {
            int index = member->get<int>();
            visit(index);
            *member = index;
        } else if (name != "extras") {
            visit_indices(*member, key, count, visit);
        }
    }
}

}  // namespace

void for_each_physics_index(Model& model, std::string_view key, std::size_t count,
                            const std::function<void(int& index)>& visit) {
    const auto visit_carried = [&](Carried& carried) {
        if (carried.extensions.empty()) return;
        Json extensions = from_json_text(carried.extensions);
        for (const char* name : {"OMI_physics_shape", "KHR_implicit_shapes", "KHR_physics_rigid_bodies"}) {
            if (extensions.contains(name)) visit_indices(extensions[name], key, count, visit);
        }
        carried.extensions = to_json_text(extensions);
    };
    visit_carried(model.carried);
    for (Node& node : model.nodes) visit_carried(node.carried);
}

}  // namespace shipshape
