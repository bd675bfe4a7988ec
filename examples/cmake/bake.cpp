// Builds a folder of models, and verifies the result.
#include <iostream>

#include <shipshape/build.h>
#include <shipshape/verify.h>

namespace {

int bake(const char* models, const char* out) {
    shipshape::BuildOptions options;
    options.source = models;
    options.output = out;
    const shipshape::BuildReport built = shipshape::build(options);
    for (const shipshape::Problem& error : built.errors) std::cerr << to_text(error) << '\n';
    if (!built.errors.empty()) return 2;
    for (const shipshape::AssetReport& asset : built.assets)
        std::cout << asset.id << ": " << asset.rungs.size() << " LODs\n";

    shipshape::VerifyOptions check;
    check.source = models;
    check.shipped = out;
    check.deep = true;
    const shipshape::VerifyReport verdict = shipshape::verify(check);
    if (passed(verdict)) return 0;
    std::cerr << to_json(verdict);
    return 1;
}

}  // namespace

int main(int argc, char** argv) {
    if (argc != 3) {
        std::cerr << "usage: bake MODELS OUT\n";
        return 2;
    }
    try {
        return bake(argv[1], argv[2]);
    } catch (const shipshape::Error& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
