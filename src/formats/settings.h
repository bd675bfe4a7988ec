#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/bytes.h"
#include "base/json.h"
#include "contract/conventions.h"
#include "formats/attachment.h"
#include "formats/cut.h"
#include "formats/material_edit.h"
#include "formats/rig_setting.h"
#include "formats/team_setting.h"
#include "shipshape/formats.h"
#include "shipshape/merge.h"
#include "shipshape/placement.h"

namespace shipshape {

constexpr const char* settings_name = "shipshape.json";

/// In the order of `Target`, `Textures`, `Facing`, `Up`, `Effort` and `SpriteFormat`.
constexpr std::array<std::string_view, 3> target_names{"web", "godot", "plain"};
constexpr std::array<std::string_view, 7> textures_names{"ktx2", "etc1s", "uastc", "webp", "avif", "core", "keep"};
constexpr std::array<std::string_view, 5> facing_names{"+Z", "+X", "-Z", "-X", "auto"};
constexpr std::array<std::string_view, 6> up_names{"+Y", "+Z", "+X", "-Y", "-Z", "-X"};
constexpr std::array<std::string_view, 3> effort_names{"fast", "default", "best"};
constexpr std::array<std::string_view, 3> sprite_format_names{"webp", "avif", "png"};

/// Whether the lighter LODs get new UVs and maps.
enum class Rebake : std::uint8_t { never, if_better, always };

/// How a model is baked.
struct SpriteLook {
    int size = 128;  ///< In pixels: the longest side of its picture at rest.
    double fps = 12;
    int frames = 16;  ///< The most for one state.
    double elevation_deg = 35;
    SpriteFormat format = SpriteFormat::webp;
};

/// Sets what an object such as `{"size": 64}` gives, and leaves the rest.
void apply_sprite_look(const Field& field, SpriteLook& look);

/// All that `shipshape.json` says of one asset.
struct Settings {
    Target target = Target::web;
    std::optional<Textures> textures;  ///< Unset for the target's own default.
    std::vector<int> tiers{1024, 512, 256, 128};
    bool embed_clips = false;
    bool locks_border = false;
    std::optional<Rebake> rebake;
    std::vector<std::string> drop_extras;  ///< Keys, or globs of them.
    bool skip = false;
    Effort effort = Effort::usual;
    std::optional<bool> flatten;
    std::vector<std::string> keep;  ///< What flattening leaves alone.
    std::optional<bool> sprites;
    SpriteLook sprite_look;
    std::string animations;       ///< A file of clips, from the source folder, in place of the one beside the model.
    std::optional<bool> imports;  ///< Whether it is built though it is not glTF, in a tree that has some.
    std::optional<MergeOptions> merge;  ///< Its sources are from the source folder.
    std::vector<MaterialEdit> materials;
    bool accepts_materials = false;  ///< So nothing is said of their faults,
    bool accepts_stance = false;     ///< or of its size and its up.
    RigSetting rig;
    std::optional<TeamSetting> team;
    Attachments attachments;
    Cuts cuts;
    Placement placement;
    Conventions conventions = default_conventions();
    std::string as_text;  ///< The JSON that applied, for cache keys.
};

/// A `shipshape.json`. Without bytes it says nothing.
class SettingsFile {
public:
    SettingsFile() = default;

    /// Refuses a misspelt key or a wrong value, whether or not any asset is affected.
    explicit SettingsFile(ByteView bytes);

    /// The top level, then each entry of `assets` that matches, the most specific last.
    [[nodiscard]] Settings for_asset(const std::string& id) const;

    /// What the top level and the globs say of an asset, as one object, without its own entry.
    [[nodiscard]] Json shared_with(const std::string& id) const;

    /// Whether an entry of `assets` says so of the folder with this id, one way or the other; and whether it says yes.
    [[nodiscard]] bool says_whether_to_merge(const std::string& id) const;
    [[nodiscard]] bool merges_folder(const std::string& id) const;

    [[nodiscard]] std::vector<std::string> globs() const;

private:
    struct Document;
    std::shared_ptr<const Document> document_;
};

/// `*`, `?` and `[a-z]` stay within one folder; `**` stands for any number of folders.
bool glob_matches(std::string_view glob, std::string_view id);

}  // namespace shipshape
