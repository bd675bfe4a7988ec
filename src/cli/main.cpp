#include <algorithm>
#include <sstream>

#include <CLI/CLI.hpp>

#include "base/error.h"
#include "cli/command.h"
#include "cli/output.h"
#include "platform/console.h"
#include "platform/system.h"

namespace shipshape::cli {

void Command::subcommand(const std::string& name, const Define& define) {
    CLI::App* app = app_.require_subcommand(0, 1)->add_subcommand(name);
    Command command(*app, request_);
    // The innermost command is called back first.
    app->callback([&request = request_, action = define(command)] {
        if (!request.action) request.action = action;
    });
    command.flag("--json", request_.json, "Print the result as JSON");
}

void Command::describe(const std::string& summary, const std::string& examples) {
    app_.description(summary)->footer("Examples:\n" + examples + "\n");
}

void Command::required(const std::string& names, std::string& value, const std::string& help) {
    app_.add_option(names, value, help)->required()->type_name(names.starts_with('-') ? "PATH" : "");
}

void Command::option(const std::string& names, const std::string& placeholder, std::string& value,
                     const std::string& help) {
    app_.add_option(names, value, help)->type_name(placeholder);
}

void Command::repeated(const std::string& names, const std::string& placeholder, std::vector<std::string>& values,
                       const std::string& help) {
    app_.add_option(names, values, help)->type_name(placeholder)->allow_extra_args(false);
}

void Command::number(const std::string& names, int& value, const std::string& help, int most) {
    app_.add_option(names, value, help)->type_name("N")->check(CLI::Range(1, most).description(""));
}

void Command::count(const std::string& names, const std::string& placeholder, std::optional<int>& value,
                    const std::string& help) {
    app_.add_option(names, value, help)->type_name(placeholder)->check(CLI::Range(0, 1'000'000'000).description(""));
}

void Command::numbers(const std::string& names, std::vector<int>& values, const std::string& help) {
    app_.add_option(names, values, help)->type_name("N,N")->delimiter(',')->allow_extra_args(false);
}

void Command::flag(const std::string& names, bool& value, const std::string& help) {
    app_.add_flag(names, value, help);
}

void Command::exclusive(const std::string& first, const std::string& second) {
    app_.get_option(first)->excludes(app_.get_option(second));
}

void Command::on_choice(const std::string& names, std::span<const std::string_view> choices,
                        const std::function<void(std::size_t)>& set, const std::string& help) {
    const auto choose = [=](const std::string& text) { set(std::ranges::find(choices, text) - choices.begin()); };
    const std::vector<std::string> texts(choices.begin(), choices.end());
    request_.choices[app_.add_option_function<std::string>(names, choose, help)
                         ->type_name("NAME")
                         ->check(CLI::IsMember(texts).description(""))] = texts;
}

namespace {

CommandOutline outline_of(const CLI::App& app, Request& request) {
    CommandOutline outline{app.get_name(), app.get_description()};
    for (const CLI::Option* option : app.get_options()) {
        FlagOutline& flag = outline.flags.emplace_back(std::vector<std::string>(), option->get_items_expected_max() > 0,
                                                       request.choices[option], option->get_description());
        for (const std::string& name : option->get_snames()) flag.names.push_back("-" + name);
        for (const std::string& name : option->get_lnames()) flag.names.push_back("--" + name);
    }
    for (const CLI::App* below : app.get_subcommands({})) outline.commands.push_back(outline_of(*below, request));
    return outline;
}

}  // namespace

std::function<CommandOutline()> Command::program_outline() const {
    return [&program = *app_.get_parent(), &request = request_] { return outline_of(program, request); };
}

namespace {

struct Entry {
    std::string_view name;
    Action (*define)(Command&);
};

constexpr auto commands = std::to_array<Entry>({
    {"build", define_build},
    {"verify", define_verify},
    {"inspect", define_inspect},
    {"pivot", define_pivot},
    {"repair", define_repair},
    {"merge", define_merge},
    {"rig", define_rig},
    {"split", define_split},
    {"cad", define_cad},
    {"package", define_package},
    {"sprites", define_sprites},
    {"sync", define_sync},
    {"view", define_view},
    {"trim", define_trim},
    {"completion", define_completion},
});

Status run(int argc, char** argv) {
    CLI::App app("Turns raw 3D models into game-ready files, and proves that they still move like their sources.",
                 "shipshape");
    app.set_version_flag("--version", "shipshape " SHIPSHAPE_VERSION);
    app.footer(
        "Exit status: 0 fine, 1 a check failed, 2 bad usage or input.\nEach command has --help, with examples.\n");
    app.get_formatter()->enable_footer_formatting(false);

    Request request;
    Command program(app, request);
    // Defining every command's flags would take a third of a short run.
    const std::string_view first = argc > 1 ? argv[1] : "";
    const bool needs_one = first != "completion" && std::ranges::count(commands, first, &Entry::name) > 0;
    for (const auto& [name, define] : commands) {
        if (!needs_one || name == first) program.subcommand(std::string(name), define);
    }
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        if (std::ostringstream help; error.get_exit_code() == 0) {
            app.exit(error, help);
            print(help.str());
            return Status::fine;
        }
        std::string command;
        for (const CLI::App* named = &app; !named->get_subcommands().empty();) {
            named = named->get_subcommands()[0];
            command.append(named->get_name()).append(" ");
        }
        // Parsing may have stopped before it came to the flag.
        return reporting_errors(
            std::find(argv, argv + argc, std::string_view("--json")) != argv + argc,
            [&]() -> Status { throw Error({"", "bad-usage", error.what(), "see shipshape " + command + "--help"}); });
    }
    if (!request.action) {
        write_to(Standard::errors, app.help());
        return Status::bad_input;
    }
    return reporting_errors(request.json, [&] { return request.action(request.json); });
}

}  // namespace
}  // namespace shipshape::cli

int main(int argc, char** argv) {
    shipshape::configure_process();
    return static_cast<int>(shipshape::cli::reporting_errors(false, [&] { return shipshape::cli::run(argc, argv); }));
}
