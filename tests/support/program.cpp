#include "support/program.h"

#include <chrono>
#include <csignal>
#include <cstdlib>
#include <stdexcept>

#include <fcntl.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/hash.h"

namespace shipshape::test {
namespace {

#ifdef __SANITIZE_ADDRESS__
constexpr bool is_sanitized = true;
#else
constexpr bool is_sanitized = false;
#endif

/// The end to read, then the end to write.
std::array<int, 2> open_stream(bool terminal) {
    std::array ends{-1, -1};
    if (terminal) {
        ends[0] = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
        if (grantpt(ends[0]) == 0 && unlockpt(ends[0]) == 0)
            ends[1] = open(ptsname(ends[0]), O_WRONLY | O_NOCTTY | O_CLOEXEC);
    } else if (pipe2(ends.data(), O_CLOEXEC) != 0) {
        ends[1] = -1;
    }
    if (ends[1] < 0) throw std::runtime_error("cannot open a stream for the program");
    return ends;
}

void cap(int resource, std::uint64_t most) {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
}

std::vector<char*> to_pointers(std::vector<std::string>& texts) {
    std::vector<char*> pointers(texts.size() + 1);
    for (std::size_t i = 0; i < texts.size(); ++i) pointers[i] = texts[i].data();
    return pointers;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Outcome& outcome) {
    return stream << "status " << outcome.status << "\n" << outcome.out << outcome.err;
}

Program::Program(const Workspace& space, std::vector<std::string> arguments, const Surroundings& surroundings) {
    // The tests of a release name another, which runs under an emulator or Node.js, and so cannot be held to the caps.
    const char* other = std::getenv("SHIPSHAPE_RELEASED_LAUNCHER");
    arguments.insert(arguments.begin(), other != nullptr ? other : SHIPSHAPE_PROGRAM);
    // Each thread would otherwise reserve address space for an arena of its own, and the cap would depend on the cores.
    std::vector<std::string> environment{"XDG_CACHE_HOME=" + (space.root / "cache").string(), "MALLOC_ARENA_MAX=2"};
    const std::vector<char*> argv = to_pointers(arguments);
    const std::vector<char*> envp = to_pointers(environment);
    const std::array out = open_stream(false);
    const std::array err = open_stream(surroundings.terminal);
    process_ = fork();
    if (process_ == 0) {
        if (!is_sanitized && other == nullptr) cap(RLIMIT_AS, surroundings.memory_bytes);
        if (other == nullptr) cap(RLIMIT_CPU, surroundings.cpu_s * (is_sanitized ? 10 : 1));
        cap(RLIMIT_CORE, 0);
        if (surroundings.file_bytes) cap(RLIMIT_FSIZE, *surroundings.file_bytes);
        dup2(out[1], STDOUT_FILENO);
        dup2(err[1], STDERR_FILENO);
        if (chdir(space.root.c_str()) == 0) execve(argv[0], argv.data(), envp.data());
        _exit(127);
    }
    close(out[1]);
    close(err[1]);
    streams_ = {out[0], err[0]};
    if (process_ < 0) throw std::runtime_error("cannot start the program");
}

Program::~Program() {
    kill();
}

bool Program::read_some() {
    std::array polled{pollfd{streams_[0], POLLIN, 0}, pollfd{streams_[1], POLLIN, 0}};
    poll(polled.data(), polled.size(), 1);
    for (std::size_t i = 0; i < polled.size(); ++i) {
        if (polled[i].revents == 0) continue;
        std::array<char, 65536> chunk{};
        if (const ssize_t size = read(streams_[i], chunk.data(), chunk.size()); size > 0) {
            (i == 0 ? outcome_.out : outcome_.err).append(chunk.data(), size);
        } else {
            close(std::exchange(streams_[i], -1));
        }
    }
    return streams_[0] >= 0 || streams_[1] >= 0;
}

bool Program::wait_until(const std::function<bool(const Outcome&)>& ready) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
    while (!ready(outcome_)) {
        if (!read_some() || std::chrono::steady_clock::now() > deadline) return ready(outcome_);
    }
    return true;
}

Outcome Program::finish() {
    if (process_ < 0) return outcome_;
    // A program that is blocked uses no processor time, so the cap on that would never end it.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(10);
    while (read_some()) {
        if (std::chrono::steady_clock::now() > deadline) ::kill(process_, SIGKILL);
    }
    int status = 0;
    waitpid(std::exchange(process_, -1), &status, 0);
    outcome_.status = WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
    return outcome_;
}

Outcome Program::kill() {
    if (process_ > 0) ::kill(process_, SIGKILL);
    return finish();
}

Outcome run(const Workspace& space, std::vector<std::string> arguments, const Surroundings& surroundings) {
    return Program(space, std::move(arguments), surroundings).finish();
}

std::map<std::string, std::string> hashes_under(const Path& folder) {
    std::map<std::string, std::string> hashes;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        if (entry.is_regular_file())
            hashes[entry.path().lexically_relative(folder).string()] = content_hash(read_file(entry.path()).view());
    }
    return hashes;
}

}  // namespace shipshape::test
