#include "cad/script.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/error.h"
#include "geometry/adjacency.h"
#include "geometry/solid.h"

namespace shipshape::scad {
namespace {

/// How far along each axis a marker cube is. Their sides are as 1, 2, 3 and 4, so their volumes tell them apart.
constexpr double marker_reach = 1024;

/// `echo` keeps six digits, so a number is sent as its exponent and four digits to the base 65536.
constexpr std::string_view exact_functions = R"(
function shipshape_digits(m, n) = n == 0 ? [] : let(d = floor(m * 65536)) concat([d], shipshape_digits(m * 65536 - d, n - 1));
function shipshape_exact(x) = is_list(x) ? [for (item = x) each shipshape_exact(item)] : !is_num(x) ? [undef]
  : let(e = x == 0 ? 0 : floor(ln(abs(x)) / ln(2))) concat([e], shipshape_digits(x / pow(2, e), 4));
)";

/// The last value of a variable counts, at the place of its first. A `$` variable may have none in the source, so it
/// is set before it too.
std::string source_with(const Variables& variables) {
    std::string before;
    std::string after;
    for (const auto& [name, value] : variables) {
        const std::string line = fmt::format("{} = ({});\n", name, value);
        if (name.starts_with('$')) before += line;
        after += line;
    }
    return fmt::format("{}include <{}>\n{}", before, source_alias, after);
}

/// Floats leave a matrix a little off the zeros and ones that were meant.
double snapped(double value, double noise) {
    return std::abs(value - std::round(value)) < noise ? std::round(value) + 0.0 : value;
}

}  // namespace

std::string flaw_in(std::string_view code, Code kind) {
    if (code.find_first_not_of(" \t") == std::string_view::npos) return "is empty";
    std::string closers;
    bool in_string = false;
    for (std::size_t i = 0; i < code.size(); ++i) {
        const char letter = code[i];
        if (letter == '\n' || letter == '\r' || letter == '\0') return "must be on one line";
        if (letter == '"') in_string = !in_string;
        if (in_string && letter == '\\') ++i;
        if (in_string || letter == '"') continue;
        if (code.substr(i, 2) == "//" || code.substr(i, 2) == "/*") return "may not have a comment";
        if (letter == ';' && closers.empty() && kind != Code::statement) return "may not have a semicolon";
        if (const std::size_t opener = std::string_view("([{").find(letter); opener != std::string_view::npos)
            closers.push_back(")]}"[opener]);
        if (std::string_view(")]}").find(letter) == std::string_view::npos) continue;
        if (!closers.ends_with(letter)) return fmt::format("has a {} too many", letter);
        closers.pop_back();
    }
    if (in_string) return "lacks a closing quote";
    return closers.empty() ? "" : fmt::format("lacks a {}", closers.back());
}

bool is_variable_name(std::string_view name) {
    if (name.starts_with('$')) name.remove_prefix(1);
    return !name.empty() && std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; });
}

// The first `!` in a file wins, even over one that was left in the source.
std::string drawing_script(const std::string& call, const Variables& variables) {
    return (call.empty() ? "" : fmt::format("!union() {{ {}; }}\n", call)) + source_with(variables);
}

// One polyhedron, so that no slow union is needed.
std::string marker_call(const std::string& place) {
    std::vector<std::array<double, 3>> points;
    std::vector<std::array<int, 4>> faces;
    for (int cube = 0; cube < 4; ++cube) {
        const Vec3 center = cube == 0 ? Vec3::Zero() : Vec3(marker_reach * Vec3::Unit(cube - 1));
        const Box box(center.array() - (8.0 * (cube + 1)), center.array() + (8.0 * (cube + 1)));
        for (int corner = 0; corner < 8; ++corner)
            std::ranges::copy(box.corner(Box::CornerType(corner)), points.emplace_back().begin());
        for (std::array face : std::array<std::array<int, 4>, 6>{
                 {{0, 1, 3, 2}, {4, 6, 7, 5}, {0, 4, 5, 1}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 5, 7, 3}}}) {
            for (int& corner : face) corner += 8 * cube;
            faces.push_back(face);
        }
    }
    return fmt::format("{} polyhedron({}, {})", place, points, faces);
}

std::optional<Affine> read_markers(const Surface& cubes) {
    const MeshAdjacency adjacency(cubes);
    if (adjacency.pieces.size() != 4 || cubes.points.size() != 32) return std::nullopt;
    std::vector<Mass> masses;
    masses.reserve(4);
    for (const Piece& piece : adjacency.pieces) masses.push_back(mass_of(surface_of(adjacency, piece.faces), 1));
    std::ranges::sort(masses, {}, &Mass::kg);
    Affine matrix;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs((masses[axis + 1].kg / masses[0].kg / std::pow(axis + 2, 3)) - 1) > 0.02) return std::nullopt;
        matrix.linear().col(axis) = (masses[axis + 1].center() - masses[0].center()) / marker_reach;
    }
    const double noise = 2e-7 * (masses[0].center().norm() + marker_reach);
    matrix.linear() = matrix.linear().unaryExpr([&](double value) { return snapped(value, noise / marker_reach); });
    matrix.translation() = masses[0].center().unaryExpr([](double value) { return snapped(value, 1e-6); });
    return matrix;
}

std::string trial_script(const std::vector<Step>& steps, const Variables& variables) {
    std::string script;
    for (std::size_t i = 0; i < steps.size(); ++i) {
        script += fmt::format(R"(echo("shipshape-step", {}); )", i);
        script += steps[i].is_expression
                      ? fmt::format("echo(\"shipshape-value\", shipshape_exact(({})));\n", steps[i].code)
                      : fmt::format("union() {{ {}; }}\n", steps[i].code);
    }
    return fmt::format("{}echo(\"shipshape-step\", {});{}{}", script, steps.size(), exact_functions,
                       source_with(variables));
}

std::optional<std::vector<double>> read_value(std::string_view echoed) {
    Json digits;
    if (attempt("", [&] { digits = from_json_text(echoed); })) return std::nullopt;
    if (!digits.is_array() || digits.size() % 5 != 0 || !std::ranges::all_of(digits, &Json::is_number))
        return std::nullopt;
    std::vector<double> values;
    for (std::size_t i = 0; i < digits.size(); i += 5) {
        double mantissa = 0;
        for (std::size_t digit = 4; digit > 0; --digit) mantissa = (mantissa + digits[i + digit].get<double>()) / 65536;
        values.push_back(std::ldexp(mantissa, digits[i].get<int>()));
    }
    return values;
}

}  // namespace shipshape::scad
