#include <algorithm>
#include <memory>
#include <ranges>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "base/shell.h"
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

/// What may follow a command.
struct Offers {
    Words flags;
    Words bare;
    std::vector<const FlagOutline*> with_values;
};

Offers offers_of(const CommandOutline& command) {
    Offers offers;
    for (const FlagOutline& flag : command.flags) {
        offers.flags.insert(offers.flags.end(), flag.names.begin(), flag.names.end());
        if (flag.names.empty()) offers.bare.insert(offers.bare.end(), flag.choices.begin(), flag.choices.end());
        if (flag.takes_value && !flag.names.empty()) offers.with_values.push_back(&flag);
    }
    for (const CommandOutline& below : command.commands) offers.bare.push_back(below.name);
    return offers;
}

/// A shell function's body that sets `offers` from `named`, `previous` and `current`. Both Bash and Zsh run it.
std::string offers_script(const CommandOutline& program) {
    std::vector<std::pair<Words, const CommandOutline*>> all;
    flatten_outline(program, {}, all);
    std::string text = "    case \"$named \" in\n";
    for (const auto& [path, command] : std::views::reverse(all)) {
        text +=
            fmt::format("        {}*)\n            case $previous in\n", path.empty() ? "" : "'" + words(path) + " '");
        const Offers offers = offers_of(*command);
        for (const FlagOutline* flag : offers.with_values)
            text += fmt::format("                {}) offers='{}' ;;\n", fmt::join(flag->names, " | "),
                                words(flag->choices));
        text += fmt::format(
            "                *) if [[ $current == -* ]]; then offers='{}'; else offers='{}'; fi ;;\n            esac "
            ";;\n",
            words(offers.flags), words(offers.bare));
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
        text += fmt::format("complete -c shipshape -n \"__shipshape_after {}\" {} -d {}\n", after, rest,
                            shell_word(help, Quoting::posix));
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

/// It offers nothing where a path is due, and PowerShell then completes that itself.
std::string powershell_script(const CommandOutline& program) {
    std::vector<std::pair<Words, const CommandOutline*>> all;
    flatten_outline(program, {}, all);
    std::string text =
        "Register-ArgumentCompleter -Native -CommandName shipshape, shipshape.exe -ScriptBlock {\n"
        "    param($current, $command, $cursor)\n"
        "    $typed = @($command.CommandElements | Where-Object { $_.Extent.EndOffset -lt $cursor } | ForEach-Object { "
        "\"$_\" })\n"
        "    $named = ($typed | Select-Object -Skip 1) -join ' '\n"
        "    $offers = switch -Wildcard -CaseSensitive (\"$named \") {\n";
    for (const auto& [path, command] : std::views::reverse(all)) {
        const Offers offers = offers_of(*command);
        text += fmt::format("        '{}*' {{\n            ", path.empty() ? "" : words(path) + " ");
        for (const FlagOutline* flag : offers.with_values)
            text += fmt::format("if ($typed[-1] -cin '{}') {{ '{}' }}\n            else",
                                fmt::join(flag->names, "', '"), words(flag->choices));
        text += fmt::format(
            "if ($current -like '-*') {{ '{}' }}\n            else {{ '{}' }}\n            break\n        }}\n",
            words(offers.flags), words(offers.bare));
    }
    return text + "    }\n    -split $offers | Where-Object { $_.StartsWith($current, 'Ordinal') }\n}\n";
}

enum class Shell : std::uint8_t { bash, zsh, fish, powershell };
constexpr std::array<std::string_view, 4> shell_names{"bash", "zsh", "fish", "powershell"};
constexpr std::array shell_scripts{bash_script, zsh_script, fish_script, powershell_script};

}  // namespace

Action define_completion(Command& command) {
    const auto shell = std::make_shared<std::optional<Shell>>();
    command.describe("Print a script that completes commands and flags in a shell",
                     "  source <(shipshape completion bash)\n  shipshape completion fish > "
                     "~/.config/fish/completions/shipshape.fish\n  shipshape completion powershell | Out-String | "
                     "Invoke-Expression");
    command.choice("SHELL", shell_names, *shell, "bash, zsh, fish or powershell");
    return [shell, outline = command.program_outline()](bool json) {
        if (!*shell) throw Error({"", "bad-usage", "no shell was named", "add bash, zsh, fish or powershell"});
        const std::string script = shell_scripts.at(static_cast<std::size_t>(**shell))(outline());
        print(json ? fmt::format("{{\"ok\": true, \"script\": {}}}\n", json_string(script)) : script);
        return Status::fine;
    };
}

}  // namespace shipshape::cli
