#include "cad/openscad.h"

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include <fmt/format.h>

#include "base/text.h"
#include "cad/stl.h"
#include "geometry/solid.h"
#include "platform/system.h"
#include "platform/threads.h"

namespace shipshape::scad {
namespace {

constexpr const char* list_it =
    R"(add it to "includes" in the manifest; for a library elsewhere, as { "path": …, "as": … })";

bool has(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The installers for Windows and macOS do not put it on the PATH.
std::optional<std::string> installed_openscad() {
    for (const Path& installed : {environment_path("ProgramFiles") / "OpenSCAD/openscad.com",
                                  environment_path("ProgramFiles") / "OpenSCAD (Nightly)/openscad.com",
                                  environment_path("LOCALAPPDATA") / "Programs/OpenSCAD/openscad.com",
                                  Path("/Applications/OpenSCAD.app/Contents/MacOS/OpenSCAD"),
                                  Path("/Applications/OpenSCAD-2021.01.app/Contents/MacOS/OpenSCAD")}) {
        if (installed.is_absolute() && file_status(installed)) return installed.string();
    }
    return std::nullopt;
}

}  // namespace

OpenScad::OpenScad(const StagingFolder& staging, Cache& cache, const CadOptions& options)
    : staging_(staging),
      cache_(cache),
      options_(options),
      program_(Path(options.openscad).has_parent_path() ? std::filesystem::absolute(options.openscad).string()
                                                        : options.openscad) {
    ProcessResult result = run_process({{program_, "--version"}});
    if (result.ending == Ending::not_started && program_ == CadOptions().openscad) {
        program_ = installed_openscad().value_or(program_);
        result = run_process({{program_, "--version"}});
    }
    const std::string_view before = "OpenSCAD version ";
    const std::size_t at = result.output.find(before);
    if (at == std::string::npos) {
        throw Error({options.openscad, "no-openscad", "it does not run as OpenSCAD: " + result.output.substr(0, 200),
                     "install OpenSCAD 2021.01 or later from openscad.org, or name it with --openscad"});
    }
    std::istringstream(result.output.substr(at + before.size())) >> version;
    if (version < "2021")
        throw Error({options.openscad, "no-openscad", "it is OpenSCAD " + version, "install 2021.01 or later"});
    Hasher hasher;
    hasher.add(version).add(staging.source_name).add(staging.source_sha256);
    for (const auto& [name, hash] : staging.include_sha256s) hasher.add(name).add(hash);
    inputs_hash_ = hasher.hex();
}

void OpenScad::judge_log(const std::string& log, const std::string& job, const Blame& blame) {
    std::istringstream lines(log);
    std::size_t offset = 0;
    for (std::string line; std::getline(lines, line); offset += line.size() + 1) {
        const bool is_error = line.starts_with("ERROR:");
        const bool is_empty = line.starts_with("Current top level object is");
        if (!is_error && !is_empty && !line.starts_with("WARNING:")) continue;
        // These two are of the script's own making.
        if (has(line, "Root Modifier") || (has(line, "overwritten") && has(line, job))) continue;
        const auto stop = [&](const std::string& cause, const char* remedy) {
            fail(fmt::format("{}: {}", blame(log.substr(0, offset), line), cause), remedy);
        };
        if (is_empty && has(line, "empty")) stop("it is empty", "check the call, and the variables that it depends on");
        if (is_empty) stop("it is not a solid", "extrude what is flat");
        std::string said = replaced(line.substr(line.find(' ') + 1), staging_.home.generic_string() + "/", "");
        said = replaced(said, source_alias, staging_.source_name);
        if (const std::size_t at = said.find(job); at != std::string::npos)
            said = said.substr(0, std::min(at, said.rfind(" in file", at))) + " in the manifest";
        if (has(said, "Can't open") || has(said, "Can't read") || has(said, "Can't find") ||
            has(said, "could not be opened") || has(said, "couldn't be opened"))
            stop(said, list_it);
        if (is_error || has(said, "Ignoring unknown")) stop(replaced(said, "Ignoring ", ""), "correct it there");
        const std::scoped_lock lock(mutex_);
        warnings_.insert(said);
    }
}

// As for make: the target, then one file a line, each but the last ending in a backslash.
void OpenScad::refuse_unlisted(const Path& dependencies, const std::string& subject) const {
    std::istringstream lines(replaced(std::string(text_of(read_file(dependencies).view())), "\r", ""));
    for (std::string line; std::getline(lines, line);) {
        if (!line.starts_with('\t')) continue;
        const std::string name = replaced(line.substr(1, line.size() - (line.ends_with(" \\") ? 3 : 1)), "\\ ", " ");
        // The npm package calls C:/x by the name /C:/x.
        const bool lacks_root = name.find(":/") == 1 && !Path(name).is_absolute();
        if (!is_inside(staging_.home / (lacks_root ? "/" + name : name), staging_.root()))
            fail(fmt::format("{}: it reads {}, which the manifest does not list", subject, name), list_it);
    }
}

std::optional<OpenScad::Outcome> OpenScad::run(const std::string& script, const std::string& format,
                                               const Blame& blame) {
    const std::string key = Hasher().add("openscad").add(inputs_hash_).add(format).add(script).hex();
    const std::string job = "shipshape-" + key + ".scad";
    if (const std::optional<Blob> entry = cache_.get(key)) {
        ++cache_hits;
        const std::string_view log = text_of(entry->view()).substr(0, text_of(entry->view()).find('\0'));
        Outcome outcome{std::string(log), entry->slice(log.size() + 1, entry->size() - log.size() - 1)};
        judge_log(outcome.log, job, blame);
        return outcome;
    }
    const Path product = staging_.root() / (key + ".out");
    const Path dependencies = staging_.root() / (key + ".deps");
    write_file(staging_.home / job, bytes_of(script), Durability::process_crash);
    ++runs;
    const ProcessResult result =
        run_process({{program_, "--export-format", format, "-o", product.string(), "-d", dependencies.string(), job},
                     staging_.home,
                     {{"OPENSCADPATH", staging_.home.string()}},
                     std::chrono::seconds(options_.timeout_s),
                     &has_failed_});
    if (result.ending == Ending::unwanted) return std::nullopt;
    Outcome outcome{result.output,
                    format == "binstl" && std::filesystem::exists(product) ? read_file(product) : Blob()};
    std::erase(outcome.log, '\0');
    outcome.log = replaced(outcome.log, staging_.home.generic_string() + "/", "");
    judge_log(outcome.log, job, blame);
    const std::string subject = blame(outcome.log, "");
    if (result.ending == Ending::timed_out)
        fail(fmt::format("{}: OpenSCAD timed out after {} s", subject, options_.timeout_s),
             "lower $fn, or raise --timeout");
    if (result.ending != Ending::succeeded) {
        fail(fmt::format("{}: OpenSCAD {}: {}", subject, result.ending == Ending::crashed ? "crashed" : "failed",
                         outcome.log.substr(outcome.log.size() - std::min<std::size_t>(outcome.log.size(), 300))),
             "render it in OpenSCAD to see why");
    }
    refuse_unlisted(dependencies, subject);
    Bytes entry(outcome.log.begin(), outcome.log.end());
    entry.push_back(0);
    append(entry, outcome.file.view());
    cache_.put(key, entry);
    return outcome;
}

Values OpenScad::try_out(const std::vector<Step>& steps, const Variables& variables) {
    const auto subject_of = [&](std::size_t step) {
        return step < steps.size() ? steps[step].subject : staging_.source_name;
    };
    const Blame blame = [&](const std::string& log_so_far, const std::string& line) {
        const std::size_t mark = log_so_far.rfind(step_mark);
        if (mark != std::string::npos)
            return subject_of(std::strtoul(&log_so_far[mark + step_mark.size()], nullptr, 10));
        // A syntax error comes before any step, but has its line.
        const std::size_t number = line.rfind("line ");
        const bool is_ours = has(line, "shipshape-") && !has(line, source_alias) && number != std::string::npos;
        if (!is_ours) return staging_.source_name;
        const std::size_t step = std::strtoul(&line[number + 5], nullptr, 10) - 1;
        return step < steps.size() ? subject_of(step) : "variables";
    };
    std::istringstream lines(run(trial_script(steps, variables), "csg", blame).value_or(Outcome()).log);
    Values values;
    std::size_t step = 0;
    for (std::string line; std::getline(lines, line);) {
        if (line.starts_with(step_mark)) step = std::strtoul(&line[step_mark.size()], nullptr, 10);
        if (!line.starts_with(value_mark) || step >= steps.size()) continue;
        if (const auto value = read_value(std::string_view(line).substr(value_mark.size())))
            values[steps[step].path] = *value;
    }
    for (const Step& asked : steps) {
        if (asked.is_expression && !values.contains(asked.path))
            fail(fmt::format("{}: {} is not a number, or a list of them", asked.subject, json_string(asked.code)),
                 manifest_remedy);
    }
    return values;
}

std::vector<Surface> OpenScad::draw(const std::vector<Export>& exports) {
    std::vector<Surface> solids(exports.size());
    std::size_t done = 0;
    parallel_for(exports.size(), [&](std::size_t i) {
        const Export& wanted = exports[i];
        try {
            const auto blame = [&](const std::string& /*log*/, const std::string& /*line*/) { return wanted.subject; };
            const std::optional<Outcome> outcome = has_failed_ ? std::nullopt : run(wanted.script, "binstl", blame);
            if (!outcome) return;
            solids[i] = clean_solid(read_stl(outcome->file.view()));
            if (solids[i].triangles.empty()) fail(wanted.subject + ": it is empty", "check the call");
        } catch (...) {
            if (!has_failed_.exchange(true)) throw;
        }
        const std::scoped_lock lock(mutex_);
        if (options_.on_progress) options_.on_progress(++done, exports.size());
    });
    return solids;
}

Problems OpenScad::warnings() const {
    Problems all;
    for (const std::string& said : warnings_)
        all.push_back({"", "openscad", "OpenSCAD warns: " + said, "correct it in the source"});
    return all;
}

}  // namespace shipshape::scad
