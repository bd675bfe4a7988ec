#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "formats/manifest.h"
#include "model/model.h"

namespace shipshape::selftest {

/// A built folder with one asset, before it is written.
struct Release {
    Manifest manifest;
    std::map<std::string, Bytes> files;
    std::string settings = "{}";  ///< Of its source.
};

/// What a test may spoil. Both models begin as the sample model.
struct TestFiles {
    Model source;
    Model copy;
    std::optional<Model> clip_file;               ///< When set, it lies beside the source.
    std::function<void(Release&)> spoil_release;  ///< When set, the copy is shipped in a built folder.
};

enum class VerifyMode : std::uint8_t { usual, strict, deep, deep_and_strict };

/// A model that is broken in one way, and its sound twin.
struct SelfTest {
    std::string name;
    std::string rule;  ///< It must fail by this rule,
    std::function<void(TestFiles&)> broken;
    std::function<void(TestFiles&)> twin;  ///< Empty for the sample model itself.
    VerifyMode mode = VerifyMode::usual;
    std::string also;  ///< and by no other but this, which the same fault cannot help breaking.
};

/// At least one for every rule of `verify`. Where a rule has a limit, the broken model is 5% outside it and its twin
/// 5% inside.
std::vector<SelfTest> catalogue();

}  // namespace shipshape::selftest
