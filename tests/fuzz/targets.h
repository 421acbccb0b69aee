#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "tests/support/files.h"

namespace stipple::test {

/// One way in to a parser: sound input, and what takes any. Bad input may only throw Error.
struct FuzzCase {
    std::string seed;
    std::function<void(std::string_view)> feed;
};
using FuzzCases = std::vector<FuzzCase>;

/// By parser. Each makes its synthetic files in the folder that it is given.
using FuzzTargets = std::map<std::string, std::function<FuzzCases(const Path&)>>;

FuzzTargets sourceFuzzTargets();
FuzzTargets boxFuzzTargets();
FuzzTargets bagFuzzTargets();
FuzzTargets cameraFuzzTargets();
FuzzTargets projectFuzzTargets();
FuzzTargets windowFuzzTargets();

inline FuzzTargets fuzzTargets() {
    FuzzTargets all = sourceFuzzTargets();
    all.merge(boxFuzzTargets());
    all.merge(bagFuzzTargets());
    all.merge(cameraFuzzTargets());
    all.merge(projectFuzzTargets());
    all.merge(windowFuzzTargets());
    return all;
}

/// Replaces `file` for as long as `use` runs.
FuzzCase fileCase(const Path& file, const std::function<void()>& use);

}  // namespace stipple::test
