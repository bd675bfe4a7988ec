#include <algorithm>
#include <memory>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/text.h"
#include "cli/output.h"

namespace shipshape::cli {
namespace {

using Words = std::vector<std::string>;

std::string words(const Words& texts) {
    return fmt::format("{}", fmt::join(texts, " "));
}

/// Every command, each before those under it, with the words that lead to it.
void flatten_outline(const CommandOutline& command, const Words& path,
                     std::vector<std::pair<Words, const CommandOutline*>>& all) {
    all.emplace_back(path, &command);
    for (const CommandOutline& below : command.commands) {
        Words longer = path;
        longer.push_back(below.name);
        flatten_outline(below, longer, all);
    }
}

/// A shell function's body that sets `offers` from `named`, `previous` and `current`. Both Bash and Zsh run it.
std::string offers_script(const CommandOutline& program) {
    std::vector<std::pair<Words, const CommandOutline*>> all;
    flatten_outline(program, {}, all);
    std::string text = "    case \"$named \" in\n";
    for (const auto& [path, command] : std::views::reverse(all)) {
        text +=
            fmt::format("        {}*)\n            case $previous in\n", path.empty() ? "" : "'" + words(path) + " '");
        Words flags;
        Words bare;
        for (const FlagOutline& flag : command->flags) {
            flags.insert(flags.end(), flag.names.begin(), flag.names.end());
            if (flag.names.empty()) bare.insert(bare.end(), flag.choices.begin(), flag.choices.end());
            if (flag.takes_value && !flag.names.empty())
                text += fmt::format("                {}) offers='{}' ;;\n", fmt::join(flag.names, " | "),
                                    words(flag.choices));
        }
        for (const CommandOutline& below : command->commands) bare.push_back(below.name);
        text += fmt::format(
            "                *) if [[ $current == -* ]]; then offers='{}'; else offers='{}'; fi ;;\n            esac "
            ";;\n",
            words(flags), words(bare));
    }
    return text + "    esac\n";
}

std::string bash_script(const CommandOutline& program) {
    return "_shipshape() {\n"
           "    local named=\"${COMP_WORDS[*]:1:COMP_CWORD-1}\" previous=${COMP_WORDS[COMP_CWORD-1]} "
           "current=${COMP_WORDS[COMP_CWORD]} offers\n" +
           offers_script(program) +
           "    mapfile -t COMPREPLY < <(compgen -W \"$offers\" -- \"$current\")\n"
           "}\ncomplete -o default -F _shipshape shipshape\n";
}

std::string zsh_script(const CommandOutline& program) {
    return "#compdef shipshape\n_shipshape() {\n"
           "    local named=\"${words[2,CURRENT-1]}\" previous=${words[CURRENT-1]} current=${words[CURRENT]} offers\n" +
           offers_script(program) +
           "    if [[ -n $offers ]]; then compadd -- ${=offers}; else _files; fi\n"
           "}\nif [[ $funcstack[1] == _shipshape ]]; then _shipshape \"$@\"; else compdef _shipshape shipshape; fi\n";
}

std::string fish_script(const CommandOutline& program) {
    std::vector<std::pair<Words, const CommandOutline*>> all;
    flatten_outline(program, {}, all);
    // Whether the words so far begin with the arguments; a final `$` asks that there be no more.
    std::string text =
        "function __shipshape_after\n"
        "    set -l typed (commandline -opc) '$'\n"
        "    set -l last (math (count $argv) + 1)\n"
        "    test \"$typed[2..$last]\" = \"$argv\"\n"
        "end\n";
    const auto add = [&](const std::string& after, const std::string& rest, const std::string& help) {
        text +=
            fmt::format("complete -c shipshape -n \"__shipshape_after {}\" {} -d {}\n", after, rest, shell_word(help));
    };
    for (const auto& [path, command] : all) {
        const std::string exactly = words(path) + R"( '\$')";
        for (const CommandOutline& below : command->commands) add(exactly, "-f -a " + below.name, below.summary);
        for (const FlagOutline& flag : command->flags) {
            std::string rest = !flag.choices.empty() ? "-x -a '" + words(flag.choices) + "'"
                               : flag.takes_value    ? "-r"
                                                     : "";
            if (flag.names.empty() && flag.choices.empty()) continue;
            for (const std::string& name : flag.names)
                rest += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
            add(command->commands.empty() ? words(path) : exactly, rest, flag.help);
        }
    }
    return text;
}

enum class Shell : std::uint8_t { bash, zsh, fish };
constexpr std::array<std::string_view, 3> shell_names{"bash", "zsh", "fish"};

}  // namespace

Action define_completion(Command& command) {
    const auto shell = std::make_shared<std::optional<Shell>>();
    command.describe("Print a script that completes commands and flags in a shell",
                     "  source <(shipshape completion bash)\n  shipshape completion fish > "
                     "~/.config/fish/completions/shipshape.fish");
    command.choice("SHELL", shell_names, *shell, "bash, zsh or fish");
    return [shell, outline = command.program_outline()](bool json) {
        if (!*shell) throw Error({"", "bad-usage", "no shell was named", "add bash, zsh or fish"});
        const std::string script = (**shell == Shell::bash  ? bash_script
                                    : **shell == Shell::zsh ? zsh_script
                                                            : fish_script)(outline());
        print(json ? fmt::format("{{\"ok\": true, \"script\": {}}}\n", json_string(script)) : script);
        return Status::fine;
    };
}

}  // namespace shipshape::cli
