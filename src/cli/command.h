#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace shipshape::cli {

enum class Status : int { fine = 0, check_failed = 1, bad_input = 2 };

class Command;

/// Runs a command once its flags are parsed. Its argument says whether `--json` was given.
using Action = std::function<Status(bool json)>;
using Define = std::function<Action(Command& command)>;

struct FlagOutline {
    std::vector<std::string> names;  ///< With their dashes; none for a positional one.
    bool takes_value = false;
    std::vector<std::string> choices;
    std::string help;
};

/// What a shell needs in order to complete a command.
struct CommandOutline {
    std::string name;
    std::string summary;
    std::vector<FlagOutline> flags;
    std::vector<CommandOutline> commands;
};

/// What the command line asks for.
struct Request {
    Action action;
    bool json = false;
    std::map<const CLI::Option*, std::vector<std::string>> choices;  ///< The parser does not give them back.
};

/// Declares one command's flags. It keeps the parser's large header out of every command's file. The variables that
/// it is given must outlive parsing.
class Command {
public:
    Command(CLI::App& app, Request& request) : app_(app), request_(request) {}

    void subcommand(const std::string& name, const Define& define);

    void describe(const std::string& summary, const std::string& examples);

    /// Names without a dash are positional.
    void required(const std::string& names, std::string& value, const std::string& help);
    void option(const std::string& names, const std::string& placeholder, std::string& value, const std::string& help);
    void repeated(const std::string& names, const std::string& placeholder, std::vector<std::string>& values,
                  const std::string& help);
    void number(const std::string& names, int& value, const std::string& help, int most = 4096);
    void count(const std::string& names, const std::string& placeholder, std::optional<int>& value,
               const std::string& help);
    void numbers(const std::string& names, std::vector<int>& values, const std::string& help);
    void flag(const std::string& names, bool& value, const std::string& help);

    /// `choices` are in the order of the enumeration.
    template <class Enum>
    void choice(const std::string& names, std::span<const std::string_view> choices, std::optional<Enum>& value,
                const std::string& help) {
        on_choice(names, choices, [&value](std::size_t index) { value = static_cast<Enum>(index); }, help);
    }

    /// Two flags that may not be given together.
    void exclusive(const std::string& first, const std::string& second);

    /// Call its result once every command has been declared.
    [[nodiscard]] std::function<CommandOutline()> program_outline() const;

private:
    void on_choice(const std::string& names, std::span<const std::string_view> choices,
                   const std::function<void(std::size_t)>& set, const std::string& help);

    CLI::App& app_;
    Request& request_;
};

Action define_build(Command& command);
Action define_verify(Command& command);
Action define_inspect(Command& command);
Action define_merge(Command& command);
Action define_pivot(Command& command);
Action define_repair(Command& command);
Action define_rig(Command& command);
Action define_split(Command& command);
Action define_cad(Command& command);
Action define_package(Command& command);
Action define_sprites(Command& command);
Action define_sync(Command& command);
Action define_view(Command& command);
Action define_trim(Command& command);
Action define_completion(Command& command);

}  // namespace shipshape::cli
