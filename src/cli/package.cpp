#include "shipshape/package.h"

#include <memory>

#include <fmt/format.h>

#include "base/text.h"
#include "cli/output.h"
#include "cli/package_text.h"
#include "cli/values.h"
#include "formats/settings.h"
#include "package/document.h"
#include "platform/console.h"

namespace shipshape::cli {
namespace {

using Texts = std::vector<std::string>;

[[noreturn]] void refuse(const std::string& cause, const std::string& command) {
    throw Error({"", "bad-usage", cause, "see shipshape package " + command + "--help"});
}

Status finish(const PackageReport& report, bool json, const std::string& verb = "Done") {
    print_problems("warning", report.warnings);
    const std::string id = report.id.empty() ? "" : ", as " + report.id;
    print(json             ? to_json(report)
          : report.changed ? printable(fmt::format("{}: {}{}.", verb, report.step, id)) + "\n"
                           : "Nothing changed.\n");
    return Status::fine;
}

/// The flags that `part` and `place` share.
class EditFlags {
public:
    void declare(Command& command) {
        command.repeated("--name", "LABEL", names_, "Its label");
        command.option("--move", "X,Y,Z", move_, "Metres from where it was, along the model's axes");
        command.option("--turn", "X,Y,Z", turn_, "Degrees about the model's X axis, then Y, then Z");
        command.option("--scale", "S|X,Y,Z", scale_, "Along its own axes");
        command.flag("--hide", hide_, "Leave it out");
        command.flag("--show", show_, "Bring it back");
        command.repeated("--field", "KEY=VALUE", fields_, "Set a field, to JSON or else to text");
        command.repeated("--unset-field", "KEY", unset_fields_, "Remove a field");
        command.repeated("--component", "NAME[=JSON]", components_, "Set a component, to a JSON object");
        command.repeated("--unset-component", "NAME", unset_components_, "Remove a component");
        command.exclusive("--hide", "--show");
    }

    [[nodiscard]] PackageEdit read() const {
        PackageEdit edit{.move_m = vector(move_, "--move X,Y,Z", {{3}}),
                         .turn_deg = vector(turn_, "--turn X,Y,Z", {{3}}),
                         .scale = vector(scale_, "--scale S or --scale X,Y,Z", {{1}, {3}})};
        if (!names_.empty()) edit.name = names_.back();
        if (hide_ || show_) edit.hidden = hide_;
        for (const std::string& key : unset_fields_) edit.fields.emplace_back(key, std::nullopt);
        for (const std::string& name : unset_components_) edit.components.emplace_back(name, std::nullopt);
        for (const std::string& text : fields_) {
            const auto [key, value] = parted(text, "--field KEY=VALUE");
            edit.fields.emplace_back(key, Json::accept(value) ? value : json_string(value));
        }
        for (const std::string& text : components_) {
            const auto [name, value] = parted(text.find('=') == std::string::npos ? text + "={}" : text, "");
            if (!Json::parse(value, nullptr, false).is_object())
                refuse_value(text, R"(--component 'NAME={"key": "value"}')");
            edit.components.emplace_back(name, value);
        }
        return edit;
    }

    static Rename parted(const std::string& text, const char* form) {
        const std::size_t at = text.find('=');
        if (at == std::string::npos) refuse_value(text, form);
        return {text.substr(0, at), text.substr(at + 1)};
    }

private:
    static std::optional<std::array<double, 3>> vector(const std::string& text, const char* form,
                                                       const std::vector<std::vector<std::size_t>>& shapes) {
        if (text.empty()) return std::nullopt;
        const std::vector<double> numbers = number_groups(text, form, shapes)[0];
        return std::array{numbers.front(), numbers[numbers.size() / 2], numbers.back()};
    }

    Texts names_;
    std::string move_;
    std::string turn_;
    std::string scale_;
    bool hide_ = false;
    bool show_ = false;
    Texts fields_;
    Texts unset_fields_;
    Texts components_;
    Texts unset_components_;
};

struct PackageFlags {
    std::string package;
    std::string other;
    std::string removed;
    bool unlink = false;
    bool yes = false;
    Texts renames;
    PackageImport import;
    EditFlags edit;
};

Status run_import(PackageFlags& flags, bool json) {
    PackageImport& options = flags.import;
    options.package = flags.package;
    options.model = flags.other;
    for (const std::string& text : flags.renames)
        options.renames.push_back(EditFlags::parted(text, "--rename OLD=NEW"));
    bool is_shown = false;
    options.confirm = [&](const PackageReport& report) {
        if (flags.yes) return true;
        is_shown = true;
        write_to(Standard::errors, pairing_text(report));
        print_problems("warning", report.warnings);
        if (!is_terminal(Standard::input)) return false;
        write_to(Standard::errors, "Import it into " + printable(flags.package) + "? [y/N] ");
        const std::string answer = lower_case(read_line());
        return answer == "y" || answer == "yes";
    };
    PackageReport report = package_import(options);
    if (!json && is_shown) report.warnings.clear();
    if (!json && !is_shown) print(pairing_text(report));
    return finish(report, json);
}

Action define_import(Command& command) {
    const auto flags = std::make_shared<PackageFlags>();
    command.describe("Make a package, or replace its model and keep its edits",
                     "  shipshape package import town/mill mill.glb --kind building\n"
                     "  shipshape package import town/mill mill-v2.glb --rename door=front_door --yes");
    command.required("DIR", flags->package, "The package's folder");
    command.required("MODEL", flags->other, "One self-contained .glb");
    command.choice("--kind", package_kind_names, flags->import.kind, "building, character or object");
    command.choice("--target", target_names, flags->import.target,
                   "Who must be able to load the model: web, godot or plain");
    command.repeated("--rename", "OLD=NEW", flags->renames, "The part whose node was OLD is the added node NEW");
    command.flag("--dry-run", flags->import.dry_run, "Only report what would change");
    command.flag("-y,--yes", flags->yes, "Replace the model without asking");
    return [flags](bool json) { return run_import(*flags, json); };
}

Action define_part(Command& command) {
    const auto flags = std::make_shared<PackageFlags>();
    command.describe("Relabel, move, turn, scale or hide a part, or set its fields and components",
                     "  shipshape package part town/mill lamp --move 0,0.5,0 --field lit=true\n"
                     "  shipshape package part town/mill --component 'health={\"max\": 400}'");
    command.required("DIR", flags->package, "A package's folder, or a scene.json");
    command.option("PART", "", flags->other, "A part or a placement, by label, node or id; without it, the package");
    flags->edit.declare(command);
    return [flags](bool json) { return finish(package_part(flags->package, flags->other, flags->edit.read()), json); };
}

Action define_link(Command& command) {
    const auto flags = std::make_shared<PackageFlags>();
    command.describe("Link a character's animations, if their skeleton fits",
                     "  shipshape package link town/miller rigs/animations.glb");
    command.required("DIR", flags->package, "A character's package");
    command.option("ANIMATIONS", "", flags->other, "A file of clips");
    command.flag("--unlink", flags->unlink, "Take the link away instead");
    return [flags](bool json) {
        if (flags->unlink != flags->other.empty()) refuse("give either a file of clips or --unlink", "link ");
        return finish(package_link(flags->package, flags->other), json);
    };
}

Action define_place(Command& command) {
    const auto flags = std::make_shared<PackageFlags>();
    command.describe("Place a package in another, or in a scene",
                     "  shipshape package place town/scene.json town/mill --move 20,0,5 --turn 0,90,0");
    command.required("DIR", flags->package, "The package's folder or the scene.json that is to hold it");
    command.option("PACKAGE", "", flags->other, "The package to place");
    command.option("--remove", "PLACEMENT", flags->removed, "Take this placement away instead");
    flags->edit.declare(command);
    return [flags](bool json) {
        if (flags->removed.empty() == flags->other.empty())
            refuse("give either a package to place or --remove", "place ");
        return finish(flags->other.empty() ? package_remove_placement(flags->package, flags->removed)
                                           : package_place(flags->package, flags->other, flags->edit.read()),
                      json);
    };
}

/// A command that takes only a package.
Define simple(const std::string& name, const std::string& summary,
              const std::function<Status(const std::string&, bool)>& run_package) {
    return [=](Command& command) -> Action {
        const auto package = std::make_shared<std::string>();
        command.describe(summary, "  shipshape package " + name + " town/mill");
        command.required("DIR", *package, "A package's folder, or a scene.json");
        return [=](bool json) { return run_package(*package, json); };
    };
}

}  // namespace

Action define_package(Command& command) {
    command.describe("Keep a designer's edits when a model is imported again",
                     "  shipshape package import town/mill mill.glb --kind building\n"
                     "  shipshape package part town/mill door --name 'Front door'\n  shipshape package undo town/mill");
    command.subcommand("import", define_import);
    command.subcommand("part", define_part);
    command.subcommand("link", define_link);
    command.subcommand("place", define_place);
    command.subcommand("undo", simple("undo", "Take back the last change", [](const std::string& package, bool json) {
                           return finish(package_undo(package), json, "Undone");
                       }));
    command.subcommand("redo", simple("redo", "Make again what was undone", [](const std::string& package, bool json) {
                           return finish(package_redo(package), json, "Redone");
                       }));
    command.subcommand("show", simple("show", "List the parts, their edits, the placements and the history",
                                      [](const std::string& package, bool json) {
                                          const PackageView view = package_show(package);
                                          print(json ? to_json(view) : outline_text(view));
                                          return Status::fine;
                                      }));
    return [](bool /*json*/) -> Status { refuse("say what to do: import, part, link, place, undo, redo or show", ""); };
}

}  // namespace shipshape::cli
