#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "support/workspace.h"

namespace shipshape::test {

struct Surroundings {
    std::uint64_t memory_bytes = 3'000'000'000;  ///< Of address space. Not applied under a sanitizer, which maps more.
    std::uint64_t cpu_s = 60;
    std::optional<std::uint64_t> file_bytes;  ///< No file may grow past this, as if the disk were full.
    bool terminal = false;                    ///< Standard error is a terminal.
};

struct Outcome {
    int status = 0;  ///< Minus the signal's number, when one ended it.
    std::string out;
    std::string err;

    [[nodiscard]] Json json() const { return Json::parse(out); }
};

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome);

/// The real program, started in a workspace's root, with its default cache there too. It does not outlive this.
class Program {
public:
    Program(const Workspace& space, std::vector<std::string> arguments, const Surroundings& surroundings = {});
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    ~Program();

    /// Reads its output until `ready` holds. False if the program ended or a minute passed first.
    bool wait_until(const std::function<bool(const Outcome& so_far)>& ready);

    Outcome finish();
    Outcome kill();

private:
    /// False once both streams have ended.
    bool read_some();

    int process_ = -1;
    std::array<int, 2> streams_{-1, -1};
    Outcome outcome_;
};

Outcome run(const Workspace& space, std::vector<std::string> arguments, const Surroundings& surroundings = {});

/// The hash of every file under `folder`, by its relative path.
std::map<std::string, std::string> hashes_under(const Path& folder);

}  // namespace shipshape::test
