#pragma once

#include <vector>

#include "geometry/deviation.h"

namespace shipshape {

/// Measures one pair of surfaces both ways, in one pose after another.
///
/// The first pose is searched in full. It also tethers several points of each triangle to their nearest points on the
/// other surface. A tether's length bounds the distance there in any pose, so in later poses only the triangles with
/// a long tether are searched.
class HausdorffDistance {
public:
    struct Result {
        double largest = 0;
        std::vector<Gap> on_first;
        std::vector<Gap> on_second;
    };

    /// Each call must give the same triangles. A surface with nothing opposite is as far off as it is large.
    Result measure(const Surface& first, const Surface& second, DeviationQuery query);

    /// For a first surface whose index other gauges use too. After the `last` pose, nothing is kept for another.
    Result measure(const Bvh& first, const Surface& second, DeviationQuery query, bool last);

private:
    /// One way round.
    class Direction {
    public:
        Deviation measure(const Surface& from, const Bvh& index, const DeviationQuery& query, bool last);

    private:
        /// A point of a triangle, by the weights of its second and third corners.
        struct Anchor {
            std::uint32_t triangle;
            float b;
            float c;
        };

        struct PointTether {
            Anchor other{};
            float reach = 0;  ///< How much of the small triangles round its point it stands for.
        };

        static Anchor anchor_at(const Surface& surface, std::uint32_t triangle, const Vec3& point);
        static Vec3 place_of(const Surface& surface, const Anchor& anchor);
        void tie(const DeviationQuery& query);
        [[nodiscard]] std::vector<std::uint32_t> find_suspects(const Surface& from, const Surface& to,
                                                               const DeviationQuery& query) const;

        std::vector<std::uint32_t> guesses_;
        bool has_measured_ = false;
        Surface first_from_;  ///< The first pose, kept until a second shows that tethers are wanted.
        Surface first_to_;
        std::vector<Gap> first_peaks_;
        std::vector<PointTether> point_tethers_;
        std::vector<std::pair<Anchor, Anchor>> tethers_;  ///< Within triangles.
    };

    Direction forward_;
    Direction backward_;
};

}  // namespace shipshape
