#include "support/rotors.h"

#include <random>

#include "support/models.h"

namespace shipshape::test {

void join_positions(Primitive& whole, const Primitive& more, const Affine& frame) {
    if (whole.attributes.empty()) set_attribute(whole.attributes, "POSITION", 3, {});
    const auto first = static_cast<std::uint32_t>(whole.vertex_count());
    for (const std::uint32_t index : more.indices) whole.indices.push_back(first + index);
    for (std::size_t v = 0; v < more.vertex_count(); ++v) {
        for (const double value : Vec3(frame * more.positions().vec3(v)))
            whole.attributes.front().values.push_back(static_cast<float>(value));
    }
}

Primitive rotor(const RotorShape& shape) {
    std::mt19937 random(shape.seed);
    std::uniform_real_distribution<double> either_way(-1, 1);
    Primitive whole;
    join_positions(whole, ball(Vec3::Zero(), 0.13, 6));
    for (int blade = 0; blade < shape.blades; ++blade) {
        const double length_m = 1 + (shape.inequality * either_way(random));
        const double angle = radians(360.0 * blade / shape.blades) + (shape.inequality * either_way(random));
        const int density = blade == 0 ? shape.first_blade_density : 1;
        const Primitive foil = sheet(8 * density, 8 * density, [&](double u, double v) {
            const double half_chord = 0.1 * std::sqrt(std::max(1 - std::pow((2 * v) - 1, 4), 0.0)) * (1 - (0.3 * v));
            return Vec3(0.08 + ((length_m - 0.08) * v), 0.15 * half_chord * std::sin(radians(360 * u)),
                        half_chord * std::cos(radians(360 * u)));
        });
        join_positions(whole, foil,
                       Affine(Eigen::AngleAxisd(angle, Vec3::UnitY()) *
                              Eigen::AngleAxisd(radians(shape.pitch_deg), Vec3::UnitX())));
    }
    for (float& value : whole.attributes.front().values)
        value += static_cast<float>(shape.noise_m * either_way(random));
    return whole;
}

Primitive drum(int sides, double width_m) {
    Primitive whole;
    join_positions(whole, sheet(sides, 3, [&](double u, double v) {
                       const double radius_m = v < 0.1 || v > 0.9 ? 0 : 1;
                       return Vec3(radius_m * std::sin(radians(360 * u)), v < 0.5 ? -width_m / 2 : width_m / 2,
                                   radius_m * std::cos(radians(360 * u)));
                   }));
    return whole;
}

}  // namespace shipshape::test
