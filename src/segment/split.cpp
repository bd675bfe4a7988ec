#include "segment/split.h"

#include <algorithm>

#include <fmt/format.h>

#include "base/text.h"
#include "contract/joint_json.h"
#include "contract/own_extras.h"
#include "segment/rotor_search.h"
#include "segment/swing.h"

namespace shipshape {
namespace {

Vec3 to_vec(const Coordinates& point) {
    return Vec3(point.data());
}

Coordinates to_coordinates(const Vec3& point) {
    return {tidy(point.x()), tidy(point.y()), tidy(point.z())};
}

Joint joint_of(const SplitPart& part, const Conventions& conventions) {
    Joint joint = part.axle ? Joint{JointKind::hinge, Vec3::UnitX()} : Joint();
    const auto settled = conventions.part_by_node.find(part.name);
    const std::optional<Joint> named =
        settled == conventions.part_by_node.end() ? joint_by_name(part.name, conventions) : settled->second;
    if (named && named->kind == joint.kind) joint = *named;
    if (part.range_deg) joint.range = part.range_deg;
    return joint;
}

/// A shaft has no sign. It gets the one that turns the pivot least, so that wheels on both sides roll the same way.
Vec3 signed_like(const Vec3& direction, const Vec3& wanted) {
    int largest = 0;
    direction.cwiseAbs().maxCoeff(&largest);
    const double agreement = direction.dot(wanted.normalized());
    return (std::abs(agreement) > 0.3 ? agreement : direction[largest]) < 0 ? Vec3(-direction) : direction;
}

class Planner {
public:
    Planner(const Model& model, const Conventions& conventions)
        : model_(model),
          conventions_(conventions),
          parts_(find_parts(model, conventions)),
          plan_{find_cuttable(model, parts_)},
          adjacency_(plan_.cuttable.adjacency),
          taken_(adjacency_.size()),
          search_(adjacency_, taken_) {
        if (adjacency_.area > 0) return;
        fail(
            "it has no triangles that can be cut: those that are skinned, instanced or already in a spinning part "
            "cannot be",
            "split the static model, before it is rigged");
    }

    [[nodiscard]] bool is_settled(const Cut& cut) const {
        return cut.settled && cut.settled->mesh == plan_.cuttable.hash;
    }

    void add(const Cut& cut) {
        const SplitPart& asked = cut.asked;
        if (std::ranges::find(model_.nodes, asked.name, &Node::name) != model_.nodes.end())
            fail("a node has that name already",
                 "choose another; or, to move that node's pivot, use shipshape pivot --fit");
        if (std::ranges::find(taken_, false) == taken_.end()) fail("other parts have every face", "leave it out");
        if (is_settled(cut)) {
            keep(asked, saved_faces(*cut.settled), 0);
            return;
        }
        if (cut.settled) {
            plan_.warnings.push_back({"", "cut-unsettled",
                                      "the mesh has changed since " + asked.name + " was saved, so it was found afresh",
                                      "look at it with shipshape split --preview, and --save it again"});
        }
        if (asked.axle) {
            const Line axle{to_vec(*asked.axle), to_vec(asked.direction.value_or(Coordinates())).normalized()};
            keep(asked, as_told(find_swinging(adjacency_, to_vec(asked.at), axle, taken_), asked), 0);
            return;
        }
        refuse_hint_on_part(to_vec(asked.at));
        RotorHint hint{to_vec(asked.at), asked.radius_m};
        if (asked.direction) hint.direction = to_vec(*asked.direction).normalized();
        keep(asked, search_.near(hint));
    }

    void add_all_that_turn(const Cuts& named) {
        std::vector<Rotor> rotors = search_.all(plan_.warnings);
        // From front to back, and from left to right where they are level.
        std::ranges::stable_sort(rotors, std::greater(),
                                 [](const Rotor& rotor) { return rotor.shaft.hub.z() + (0.3 * rotor.shaft.hub.x()); });
        std::map<std::string, int> counts;
        for (const Rotor& rotor : rotors) {
            const bool is_upright = std::abs(rotor.shaft.direction.y()) > std::sqrt(0.5);
            const std::string word = is_road_wheel(adjacency_, rotor) ? "wheel" : is_upright ? "rotor" : "prop";
            std::string name;
            while (name.empty() || named.contains(name) ||
                   std::ranges::find(model_.nodes, name, &Node::name) != model_.nodes.end())
                name = fmt::format("{}_{}", word, ++counts[word]);
            keep({name}, rotor);
        }
    }

    SplitPlan finish() {
        std::ranges::sort(plan_.cuts, {}, [](const PlannedCut& cut) { return cut.limb.name; });
        return std::move(plan_);
    }

private:
    void refuse_hint_on_part(const Vec3& point) const {
        for (const Part& part : parts_) {
            if (part.joint.kind == JointKind::spin && (point - part.origin_in_model).norm() < 0.25 * part.radius_m)
                fail(node_label(model_, part.node) + " spins there already",
                     "fix its pivot with shipshape pivot --fit");
        }
    }

    [[nodiscard]] Faces saved_faces(const SettledFaces& saved) const {
        const auto is_beyond = [&](std::uint32_t face) { return face >= adjacency_.size(); };
        if (!saved.seeds.empty() && std::ranges::none_of(saved.seeds, is_beyond) &&
            std::ranges::none_of(saved.fence, is_beyond)) {
            const FaceFlags is_fence = flags_of(adjacency_, saved.fence);
            Faces faces = flood(adjacency_, saved.seeds, [&](std::uint32_t face) { return !is_fence[face]; });
            faces.erase(std::ranges::unique(faces).begin(), faces.end());
            if (!any_flagged(faces, taken_)) return faces;
        }
        fail("its saved faces are not the model's, or are another part's",
             "remove its \"settled\", and --save it again");
    }

    /// With the loose pieces that the user included, and without those excluded.
    [[nodiscard]] Faces as_told(Faces faces, const SplitPart& asked) const {
        const auto piece_at = [&](const Coordinates& point) -> const Faces& {
            return adjacency_.pieces[adjacency_.piece_of[nearest_face(adjacency_, to_vec(point), taken_)]].faces;
        };
        for (const Coordinates& point : asked.include) {
            const Faces& piece = piece_at(point);
            const std::size_t shared = piece.size() - without(piece, faces).size();
            if (any_flagged(piece, taken_) || (shared > 0 && shared < piece.size()))
                fail("the face nearest to a point to include is not on a loose piece", "give a point on that piece");
            faces = united(faces, piece);
        }
        for (const Coordinates& point : asked.exclude) faces = without(faces, piece_at(point));
        if (faces.empty())
            fail("a point to exclude is on the part itself", "give a point on the loose piece that stays");
        return faces;
    }

    void keep(SplitPart asked, const Rotor& found) {
        Faces faces = as_told(found.faces, asked);
        // What the user adds may not repeat, so only a smaller part is fitted again.
        const bool has_lost = !without(found.faces, faces).empty();
        const Shaft shaft = has_lost ? refit_rotor(adjacency_, faces, found.shaft).value_or(found).shaft : found.shaft;
        const Vec3 wanted = asked.direction ? to_vec(*asked.direction) : joint_of(asked, conventions_).axis;
        asked.at = to_coordinates(shaft.hub);
        asked.direction = to_coordinates(signed_like(shaft.direction, wanted));
        asked.radius_m = tidy(shaft.radius_m);
        keep(asked, std::move(faces), shaft.folds);
    }

    void keep(const SplitPart& exact, Faces faces, int folds) {
        const Line axis{to_vec(exact.axle.value_or(exact.at)),
                        to_vec(exact.direction.value_or(Coordinates())).normalized()};
        faces = with_crumbs(std::move(faces));
        PlannedCut cut{{exact.name, joint_of(exact, conventions_), axis}, {exact, to_saved(faces)}, 0, folds};
        for (const std::uint32_t face : faces) {
            taken_[face] = true;
            for (const Vec3& corner : adjacency_.surface.corners(face))
                cut.radius_m = std::max(cut.radius_m, axis.across(corner));
        }
        cut.limb.faces = std::move(faces);
        plan_.cuts.push_back(std::move(cut));
    }

    /// A face that holes or its own lack of area have left hanging by its corners goes with those corners.
    [[nodiscard]] Faces with_crumbs(Faces faces) const {
        std::vector<bool> is_own(adjacency_.surface.points.size());
        for (const std::uint32_t face : faces) {
            for (const std::uint32_t point : adjacency_.surface.triangles[face]) is_own[point] = true;
        }
        for (const Piece& piece : adjacency_.pieces) {
            const auto hangs_on = [&](std::uint32_t face) {
                return !taken_[face] && std::ranges::all_of(adjacency_.surface.triangles[face],
                                                            [&](std::uint32_t point) { return is_own[point]; });
            };
            if (std::ranges::all_of(piece.faces, hangs_on))
                faces.insert(faces.end(), piece.faces.begin(), piece.faces.end());
        }
        std::ranges::sort(faces);
        faces.erase(std::ranges::unique(faces).begin(), faces.end());
        return faces;
    }

    [[nodiscard]] SettledFaces to_saved(const Faces& faces) const {
        SettledFaces saved{plan_.cuttable.hash};
        for (const Faces& island : islands(adjacency_, faces)) saved.seeds.push_back(island.front());
        const FaceFlags is_own = flags_of(adjacency_, faces);
        for (const std::uint32_t face : faces) {
            for (const Link& link : adjacency_.links(face)) {
                if (!is_own[link.face]) saved.fence.push_back(link.face);
            }
        }
        std::ranges::sort(saved.fence);
        saved.fence.erase(std::ranges::unique(saved.fence).begin(), saved.fence.end());
        return saved;
    }

    const Model& model_;
    const Conventions& conventions_;
    std::vector<Part> parts_;
    SplitPlan plan_;
    const MeshAdjacency& adjacency_;
    FaceFlags taken_;
    RotorSearch search_;
};

}  // namespace

SplitPlan plan_split(const Model& model, const Conventions& conventions, const Cuts& cuts, bool automatic) {
    Planner planner(model, conventions);
    // Settled cuts go first, and then wheels before the arms that carry them.
    for (const int turn : {0, 1, 2}) {
        for (const auto& [name, cut] : cuts) {
            if (turn != (planner.is_settled(cut) ? 0 : cut.asked.axle ? 2 : 1)) continue;
            try {
                planner.add(cut);
            } catch (const Error& error) {
                fail(name + " cannot be cut free: " + error.problem().message, error.problem().remedy);
            }
        }
        if (turn == 1 && automatic) planner.add_all_that_turn(cuts);
    }
    return planner.finish();
}

void apply_split(Model& model, const Conventions& conventions, const SplitPlan& plan) {
    std::vector<PartFaces> limbs;
    limbs.reserve(plan.cuts.size());
    for (const PlannedCut& cut : plan.cuts) limbs.push_back(cut.limb);
    const std::vector<int> pivots = detach(model, plan.cuttable, limbs);
    const std::vector<Part> parts = find_parts(model, conventions);
    for (std::size_t i = 0; i < limbs.size(); ++i) {
        const auto part = std::ranges::find(parts, pivots[i], &Part::node);
        if (part == parts.end() || to_extra(part->joint) != to_extra(limbs[i].joint))
            set_own_extra(model.nodes[pivots[i]].carried, "joint", to_extra(limbs[i].joint));
    }
}

}  // namespace shipshape
