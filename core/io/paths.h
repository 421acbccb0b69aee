#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"

namespace stipple {

/// In lower case, with its dot.
std::string extensionOf(const Path& file);

/// A scan's name without its extension, of which nuScenes' have two.
std::string scanStem(const std::string& name);

/// The order in which people number files: scan2 comes before scan10.
bool naturalLess(std::string_view left, std::string_view right);

/// What a folder holds, without hidden entries, in natural order.
std::vector<Path> listFolder(const Path& folder);

/// The first of `names` that `folder` holds, in any letter case, or an empty path.
Path findIn(const Path& folder, std::initializer_list<std::string> names);

/// The file with the stem of `file` and `ending` in lower or upper case, or an empty path.
Path findCompanion(const Path& folder, const Path& file, const std::string& ending);

}  // namespace stipple
