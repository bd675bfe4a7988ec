#include "lod/progressive_mesh.h"

namespace shipshape {

std::span<const FaceChange> CollapseHistory::changes_of(std::size_t collapse) const {
    const std::size_t last = collapse + 1 < collapses.size() ? collapses[collapse + 1].first_change : changes.size();
    return std::span(changes).first(last).subspan(collapses[collapse].first_change);
}

ProgressiveMesh::ProgressiveMesh(const CollapseHistory& history, std::size_t count)
    : history_(history), state_(history.end) {
    for (std::size_t collapse = history.collapses.size(); collapse-- > count;)
        revert(static_cast<std::uint32_t>(collapse));
}

void ProgressiveMesh::revert(std::uint32_t collapse) {
    const std::uint32_t from = history_.collapses[collapse].from;
    for (const FaceChange& change : history_.changes_of(collapse)) {
        LodFace& face = state_.faces[change.face];
        face.points[change.corner] = from;
        face.normals[change.corner] = change.normal;
        face.texturing[change.corner] = change.texturing;
        state_.is_removed[change.face] = false;
        state_.last_collapse[change.face] = change.previous;
    }
    state_.removed_by[from] = no_collapse;
}

/// A later collapse that changed one of the same faces, or removed a point that they need.
std::uint32_t ProgressiveMesh::blocker(std::uint32_t collapse) const {
    for (const FaceChange& change : history_.changes_of(collapse)) {
        if (state_.last_collapse[change.face] != collapse) return state_.last_collapse[change.face];
        for (const std::uint32_t point : state_.faces[change.face].points) {
            if (state_.removed_by[point] != no_collapse && state_.removed_by[point] != collapse)
                return state_.removed_by[point];
        }
    }
    return no_collapse;
}

void ProgressiveMesh::undo(std::uint32_t collapse) {
    if (collapse == no_collapse || state_.removed_by[history_.collapses[collapse].from] != collapse) return;
    for (std::vector<std::uint32_t> waiting{collapse}; !waiting.empty();) {
        if (const std::uint32_t later = blocker(waiting.back()); later != no_collapse) {
            waiting.push_back(later);
        } else {
            revert(waiting.back());
            waiting.pop_back();
        }
    }
}

std::uint32_t ProgressiveMesh::last_move(std::uint32_t point) const {
    std::uint32_t last = no_collapse;
    for (; state_.removed_by[point] != no_collapse; point = history_.collapses[last].to)
        last = state_.removed_by[point];
    return last;
}

std::uint32_t ProgressiveMesh::stand_in(std::uint32_t point) const {
    const std::uint32_t last = last_move(point);
    return last == no_collapse ? point : history_.collapses[last].to;
}

}  // namespace shipshape
