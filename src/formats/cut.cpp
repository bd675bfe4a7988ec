#include "formats/cut.h"

#include <sstream>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/algebra.h"
#include "base/error.h"
#include "base/limits.h"
#include "contract/parts.h"

namespace shipshape {
namespace {

Coordinates read_coordinates(const Field& field) {
    const std::vector<double> numbers = field.numbers(3);
    return {numbers[0], numbers[1], numbers[2]};
}

/// One string, so that a formatter does not give each number a line.
std::vector<std::uint32_t> read_faces(const Field& field) {
    std::istringstream text(field.text());
    std::vector<std::uint32_t> faces;
    for (std::uint32_t face = 0; text >> face;) faces.push_back(face);
    if (!text.eof()) field.refuse("must be numbers with spaces between");
    return faces;
}

}  // namespace

void check_request(const SplitPart& part) {
    const auto refuse = [&](const std::string& cause, const char* remedy) { fail(part.name + ": " + cause, remedy); };
    if (part.name.empty()) fail("a part has no name", "name it, as in rotor_top");
    if (part.name.starts_with(mesh_child_prefix)) refuse("that prefix marks a part's mesh", "choose another name");
    std::vector<Coordinates> all{part.at, part.direction.value_or(part.at), part.axle.value_or(part.at)};
    all.insert(all.end(), part.include.begin(), part.include.end());
    all.insert(all.end(), part.exclude.begin(), part.exclude.end());
    for (const Coordinates& point : all) {
        if (!(Vec3(point.data()).array().abs() < limits::magnitude).all())
            refuse("a coordinate is out of range", "give it in metres");
    }
    if (part.radius_m && (!std::isnormal(*part.radius_m) || *part.radius_m < 0))
        refuse("its radius must be more than 0", "give it in metres, or leave it out");
    if (part.direction && !std::isnormal(Vec3(part.direction->data()).norm()))
        refuse("its direction has no length", "give one such as 0,1,0");
    if (part.axle && !part.direction) refuse("its axle has no direction", "give one such as 1,0,0");
    if (!part.range_deg) return;
    if (!part.axle) refuse("it spins, so it has no range", "give it an axle, or leave the range out");
    const auto [low, high] = *part.range_deg;
    const bool is_sound = low >= -360 && low <= 0 && high >= 0 && high <= 360;
    if (!is_sound)
        refuse("its range must run from at most 0° to at least 0°, within a turn", "give one such as -10,80");
}

Cut read_cut(const std::string& name, const Field& field) {
    field.allow_only({"at", "radius", "direction", "axle", "range", "include", "exclude", "settled"});
    Cut cut{{name, read_coordinates(field["at"])}};
    SplitPart& part = cut.asked;
    if (field["radius"]) part.radius_m = field["radius"].number();
    if (field["direction"]) part.direction = read_coordinates(field["direction"]);
    if (field["axle"]) part.axle = read_coordinates(field["axle"]);
    if (field["range"]) part.range_deg = {field["range"].numbers(2)[0], field["range"].numbers(2)[1]};
    for (const Field& point : field["include"].items()) part.include.push_back(read_coordinates(point));
    for (const Field& point : field["exclude"].items()) part.exclude.push_back(read_coordinates(point));
    check_request(part);
    if (const Field settled = field["settled"]) {
        settled.allow_only({"mesh", "seeds", "fence"});
        if (!part.direction) settled.refuse("needs a direction beside it");
        cut.settled = {settled["mesh"].text(), read_faces(settled["seeds"]), read_faces(settled["fence"])};
    }
    return cut;
}

OrderedJson to_setting(const Cut& cut) {
    const SplitPart& part = cut.asked;
    OrderedJson entry{{"at", part.at}};
    if (part.radius_m) entry["radius"] = *part.radius_m;
    if (part.axle) entry["axle"] = *part.axle;
    if (part.direction) entry["direction"] = *part.direction;
    if (part.range_deg) entry["range"] = *part.range_deg;
    if (!part.include.empty()) entry["include"] = part.include;
    if (!part.exclude.empty()) entry["exclude"] = part.exclude;
    if (cut.settled) {
        entry["settled"] = {{"mesh", cut.settled->mesh},
                            {"seeds", fmt::to_string(fmt::join(cut.settled->seeds, " "))},
                            {"fence", fmt::to_string(fmt::join(cut.settled->fence, " "))}};
    }
    return entry;
}

}  // namespace shipshape
