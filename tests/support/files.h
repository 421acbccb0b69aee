#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/base/process.h"

namespace stipple::test {

using TempFolder = ScratchFolder;

std::string readFile(const Path& file);
/// Creates the folders above `file` too.
void writeFile(const Path& file, std::string_view content);

Path checkoutFolder();

/// A file or folder of real data, which licences keep out of the repository. It is looked for under
/// STIPPLE_TEST_DATA, or else beside the checkout; a test that gets nothing skips itself.
std::optional<Path> realData(const Path& name);

/// The message of the Error that `work` throws, or "no error".
template <typename Work>
std::string errorOf(Work&& work) {
    try {
        work();
    } catch (const Error& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace stipple::test
