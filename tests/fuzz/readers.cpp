#include "fuzz/readers.h"

#include "cad/manifest.h"
#include "cad/script.h"
#include "cad/stl.h"
#include "formats/settings.h"
#include "gltf/read.h"
#include "gltf/survey.h"
#include "gltf/write.h"
#include "image/avif.h"
#include "image/basis.h"
#include "image/jpeg.h"
#include "image/ktx2.h"
#include "image/png.h"
#include "image/webp.h"
#include "import/open_model.h"
#include "net/s3_xml.h"
#include "package/document.h"
#include "package/store.h"
#include "sprite/aseprite.h"
#include "support/downloads.h"
#include "support/models.h"
#include "support/pictures.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

/// What is written must be read, and then written the same.
void expect_round_trip(const Sprite& sprite) {
    const std::string text = write_sprite(sprite);
    std::string again;
    if (attempt("", [&] { again = write_sprite(read_sprite(parse_json(bytes_of(text)))); }) || again != text)
        throw std::logic_error("a sprite did not survive being written: " + text);
}

void read_cad_manifest(ByteView bytes) {
    const Json json = parse_json(bytes);
    scad::Expressions expressions;
    scad::sketch_manifest(json, expressions);
    scad::Values values;
    for (const auto& [place, text] : expressions) values[place] = std::vector<double>(1 + (text.size() % 3), 1);
    scad::read_manifest(json, values);
}

void read_small_image(ByteView bytes) {
    const ImageHeader header = read_image_header(bytes);
    check_image(bytes);
    if (header.width * header.height <= 1 << 20) decode_image(bytes);
}

}  // namespace

std::vector<Problem> try_readers(ByteView bytes) {
    static const Workspace downloads;
    const auto read_as = [](const char* name, ByteView model) {
        read_model(open_model(downloads.put(name, text_of(model)), downloads.src));
    };
    static const Workspace space;
    static const Path sheet = space.put("sheet.png", text_of(encode_png(photo_picture(32, 16))));
    const Path file = space.src / "input.json";
    write_file(file, bytes, Durability::process_crash);
    write_file(space.src / "mill" / history_name / "steps.json", bytes, Durability::process_crash);
    const std::vector<std::function<void()>> readers{
        [&] { static_cast<void>(SettingsFile(bytes).for_asset("race/units/golem")); },
        [&] { write_manifest(read_manifest(bytes)); },
        [&] { expect_round_trip(with_sheets(read_sprite(parse_json(bytes)), file, space.src).sprite); },
        [&] { expect_round_trip(import_aseprite(file, default_conventions()).sprite); },
        [&] { read_package(package_document_name, bytes); },
        [&] { read_package(scene_name, bytes); },
        [&] { const PackageStore store(space.src / "mill" / package_document_name); },
        [&] { read_cad_manifest(bytes); },
        [&] { scad::read_markers(scad::read_stl(bytes)); },
        [&] { scad::read_value(text_of(bytes)); },
        [&] { read_small_image(bytes); },
        [&] { survey_gltf(file); },
        [&] { read_as("input.fbx", bytes); },
        [&] { read_as("input.obj", bytes); },
        [&] { read_as("input.vrm", bytes); },
        [&] { read_listing_page(bytes); },
        [&] { read_error_code(bytes); },
        [&] { read_outline(bytes); }};
    std::vector<Problem> faults;
    for (const auto& reader : readers) {
        if (const std::optional<Problem> problem = attempt("", reader); problem && problem->rule == "internal")
            faults.push_back(*problem);
    }
    return faults;
}

void write_reader_seeds(const Path& folder) {
    const auto put = [&](const std::string& name, ByteView bytes) { write_file(folder / name, bytes); };
    const auto put_text = [&](const std::string& name, std::string_view text) { put(name, bytes_of(text)); };
    put_text("settings",
             R"({"tiers": [1024, 128], "effort": "fast", "sprites": {"size": 64}, "flatten": {"keep": ["a*"]},
        "ladder": {"128": {"error": 0.1}}, "socketAliases": {"back": ["pack"]}, "assets": {"*/units/**": {"faces": "+X", "height": 2,
        "parts": {"door": {"kind": "hinge", "axis": [0, 1, 0], "range": [0, 90], "states": {"open": 90}}}, "clips": {"Run": "walk"},
        "addSockets": {"tip": {"bone": "Hand", "offset": [0, 0, 1]}}, "split": {"rotor": {"at": [0, 1, 0], "radius": 1}}}}})");
    const ManifestSprite listed{"a.json", {"a.webp"}, "p.webp", "i.webp", 9};
    put_text("manifest",
             write_manifest(
                 {{{"a", {"a.glb", "00", "a.json", "b.glb", {{1024, "c.glb", 1, 2, 0.5, 3}}, 4, listed, true, {"k"}}}},
                  {{"b", {"b.json", "00", listed}}}}));
    put_text(
        "sprite",
        R"({"format": "shipshape-sprite", "version": 1, "sheets": [{"image": "sheet.png"}], "pixel": [0.75, 0.9], "waterline": -2,
        "cells": [{"id": 0, "x": 0, "y": 0, "w": 8, "h": 8}], "idle": {"views": ["f"], "water": ["f", "f"]},
        "frames": {"f": {"tiles": [{"cell": 0, "x": 1, "y": 2, "flipX": true}], "grips": {"hand_r": {"x": 1, "y": 2, "angle": 3, "layer": 1}}}},
        "sequences": {"s": {"frames": ["f"], "ticks": [4], "loop": true, "motion": [[1, 2]], "events": [{"name": "hit", "tick": 1}]}},
        "animations": {"walk": {"views": ["s"], "speed": 4}}, "modes": {"m": {"animation": "walk", "prop": "f", "launch": [1, 2]}}})");
    put_text(
        "aseprite",
        R"({"frames": {"a (L) 0.ase": {"frame": {"x": 0, "y": 0, "w": 8, "h": 8}, "spriteSourceSize": {"x": 1, "y": 1},
        "sourceSize": {"w": 16, "h": 16}, "duration": 50}, "a (L) 2.ase": {"frame": {"x": 8, "y": 0, "w": 8, "h": 8}}},
        "meta": {"image": "sheet.png", "layers": [{"name": "L"}], "frameTags": [{"name": "Run_left", "from": 0, "to": 2, "direction": "pingpong",
        "repeat": "3"}, {"name": "Run_up", "from": 0, "to": 1}, {"name": "die_front", "from": 1, "to": 1}, {"name": "die_back", "from": 1, "to": 2}],
        "slices": [{"name": "hand_r", "keys": [{"frame": 0, "bounds": {"x": 1, "y": 1, "w": 2, "h": 2}, "pivot": {"x": 1, "y": 1}}]}]}})");
    put_text(
        "package",
        R"({"format": "shipshape-package", "version": 1, "kind": "building", "target": "web", "model": {"uid": "u", "path": "model.glb"},
        "parts": [{"id": "a", "name": "a", "node": "a", "index": 0, "move": [1, 2, 3], "fields": {"k": 1},
        "children": [{"id": "b", "name": "b", "node": "b", "index": 1, "children": []}]}], "placements": [{"id": "p", "name": "p", "package": "../p"}]})");
    put_text("scene", R"([{"id": "p", "name": "p", "package": "p", "turn": [0, 90, 0], "scale": [1, 1, 1]}])");
    put_text("history", R"({"version": 1, "of": "object.json", "at": 1, "leaving": 0,
        "steps": [{"label": "a", "document": "", "model": ""}, {"label": "b", "document": "00", "model": "00"}]})");
    put_text("listing",
             "<ListBucketResult><IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>"
             "<Contents><Key>a&amp;b.glb</Key><Size>12</Size></Contents></ListBucketResult>");
    put_text("refusal", "<?xml version='1.0'?><Error><Code>NoSuchKey</Code></Error>");
    put_text("echo", "[[1, -2.5e3], [3, 4]]");
    put("stl", Bytes(84 + (12 * 50), 0x3f));
    put("cad", read_file(Path(SHIPSHAPE_ROOT) / "examples/cad/truck.json").view());
    put("glb", write_glb(worm()));
    put("fbx", bytes_of(turning_arm_fbx()));
    put("obj", bytes_of(std::string_view(quad_obj)));
    put("zip", bytes_of(zip_of({{"a/quad.obj", quad_obj}})));
    const Pixels picture = noise_picture(8, 8);
    const Bytes level = encode_uastc_level(picture);
    put("png", encode_png(picture));
    put("jpeg", encode_jpeg(picture, {}));
    put("webp", encode_webp(picture, {}));
    put("avif", encode_avif(picture, {}));
    put("etc1s", encode_etc1s_ktx2(std::array{&picture}, true));
    put("uastc",
        write_uastc_ktx2({.format = BasisFormat::uastc, .width = 8, .height = 8}, std::array{ByteView(level)}));
}

}  // namespace shipshape::test
