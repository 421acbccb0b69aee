#include "core/io/paths.h"

#include <algorithm>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::size_t mostFilesInAFolder = 500'000;

/// Removes the digits at the front of `text` and returns them.
std::string_view takeDigits(std::string_view& text) {
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
    text.remove_prefix(digits.size());
    return digits;
}

std::string_view withoutLeadingZeros(std::string_view digits) {
    return digits.substr(std::min(digits.find_first_not_of('0'), digits.size()));
}

std::strong_ordering compareNaturally(std::string_view left, std::string_view right) {
    // In a name that starts with a time, such as 1634.25.pcd, the second number is a fraction.
    bool fraction = false;
    for (bool atStart = true; !left.empty() && !right.empty(); atStart = false) {
        if (!isDigit(left[0]) || !isDigit(right[0])) {
            if (const auto order = lowerCase(left[0]) <=> lowerCase(right[0]); order != 0) return order;
            left.remove_prefix(1);
            right.remove_prefix(1);
            continue;
        }
        std::string_view a = takeDigits(left), b = takeDigits(right);
        if (!fraction) {
            a = withoutLeadingZeros(a);
            b = withoutLeadingZeros(b);
            if (a.size() != b.size()) return a.size() <=> b.size();
        }
        if (a != b) return a <=> b;
        fraction = atStart && left.size() > 1 && left[0] == '.' && isDigit(left[1]);
    }
    return left.size() <=> right.size();
}

}  // namespace

std::string extensionOf(const Path& file) {
    return lowerCase(file.extension().string());
}

std::string scanStem(const std::string& name) {
    const std::string lower = lowerCase(name);
    return lower.ends_with(".pcd.bin") ? name.substr(0, name.size() - 8) : Path(name).stem().string();
}

bool naturalLess(std::string_view left, std::string_view right) {
    const auto order = compareNaturally(left, right);
    return order == 0 ? left < right : order < 0;
}

std::vector<Path> listFolder(const Path& folder) {
    std::error_code error;
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(folder, error)) {
        std::string name = entry.path().filename().string();
        if (!name.starts_with('.')) names.push_back(std::move(name));
        if (names.size() > mostFilesInAFolder) failIn(folder, "holds more than {} files", mostFilesInAFolder);
    }
    if (error) failIn(folder, "cannot open: {}", error.message());
    std::ranges::sort(names, naturalLess);
    std::vector<Path> paths;
    paths.reserve(names.size());
    for (const std::string& name : names) paths.push_back(folder / name);
    return paths;
}

Path findIn(const Path& folder, std::initializer_list<std::string> names) {
    std::error_code unreadable;
    for (const std::string& name : names) {
        if (std::filesystem::exists(folder / name, unreadable)) return folder / name;
        const std::string wanted = lowerCase(name);
        for (const auto& entry : std::filesystem::directory_iterator(folder, unreadable)) {
            if (lowerCase(entry.path().filename().string()) == wanted) return entry.path();
        }
    }
    return {};
}

Path findCompanion(const Path& folder, const Path& file, const std::string& ending) {
    std::string upper = ending;
    for (char& c : upper) c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    for (const std::string& spelling : {ending, upper}) {
        Path companion = folder / (file.stem().string() + spelling);
        std::error_code unreadable;
        if (std::filesystem::exists(std::filesystem::symlink_status(companion, unreadable))) return companion;
    }
    return {};
}

}  // namespace stipple
