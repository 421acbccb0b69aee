#include "tests/support/files.h"

#include <cstdlib>

#include "core/base/file.h"

namespace stipple::test {

std::string readFile(const Path& file) {
    const File opened(file, File::Mode::Read);
    std::string content(opened.size(), '\0');
    opened.read(0, std::as_writable_bytes(std::span(content)));
    return content;
}

void writeFile(const Path& file, std::string_view content) {
    std::filesystem::create_directories(file.parent_path());
    File(file, File::Mode::Create).write(0, std::as_bytes(std::span(content)));
}

Path checkoutFolder() {
    return std::filesystem::absolute(STIPPLE_SOURCE_DIR);
}

std::optional<Path> realData(const Path& name) {
    const char* chosen = std::getenv("STIPPLE_TEST_DATA");
    const Path path = (chosen ? Path(chosen) : checkoutFolder() / "../shared/data") / name;
    return std::filesystem::exists(path) ? std::optional(path) : std::nullopt;
}

}  // namespace stipple::test
