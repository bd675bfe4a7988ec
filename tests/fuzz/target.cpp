// Any bytes must either be refused with a cause, or build into files that pass a deep verify. With
// `--readers`, they go to all the other readers instead.
#include <cstdlib>
#include <iostream>

#include "fuzz/readers.h"
#include "fuzz/seeds.h"
#include "support/workspace.h"

namespace shipshape::test {
namespace {

bool tries_readers = false;

[[noreturn]] void report_finding(const Problem& problem) {
    std::cerr << "FINDING " << problem << '\n';
    std::abort();
}

void build_and_verify(ByteView bytes) {
    static const Workspace space;
    std::filesystem::remove_all(space.out);
    const Path source = space.put("model.glb", text_of(bytes));

    // The input's length picks the options, so that a finding is one file that can also be given to the program.
    const std::size_t words = bytes.size() / 4;
    const BuildReport built = build({.source = source,
                                     .output = space.out,
                                     .target = words % 4 == 0 ? Target::plain : Target::web,
                                     .textures = words % 3 == 0 ? Textures::keep : Textures::core,
                                     .tiers = {1024, 128},
                                     .use_cache = false,
                                     .threads = 1});
    for (const Problem& error : built.errors) {
        if (error.rule == "internal") report_finding(error);
    }
    if (!built.errors.empty()) return;

    const VerifyReport judged = verify({.source = source, .shipped = space.out.string(), .deep = true, .threads = 1});
    if (!judged.errors.empty()) report_finding(judged.errors.front());
    for (const FileVerdict& verdict : judged.files) {
        if (verdict.file != source && !verdict.failures.empty()) report_finding(verdict.failures.front());
    }
}

}  // namespace
}  // namespace shipshape::test

/// `--seeds=DIR` fills a folder before libFuzzer, which passes over flags with two dashes, reads it.
// NOLINTNEXTLINE(readability-non-const-parameter): libFuzzer fixes the signature.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
    constexpr std::string_view flag = "--seeds=";
    for (const std::string_view argument : std::span(*arguments, *count)) {
        using namespace shipshape::test;
        if (argument == "--readers") tries_readers = true;
        if (argument.starts_with(flag))
            (tries_readers ? write_reader_seeds : write_seeds)(argument.substr(flag.size()));
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace shipshape::test;
    if (tries_readers) {
        std::ranges::for_each(try_readers({data, size}), report_finding);
    } else {
        build_and_verify({data, size});
    }
    return 0;
}
