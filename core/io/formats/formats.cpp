#include "core/io/formats/formats.h"

#include <algorithm>

#include "core/io/paths.h"

namespace stipple {
namespace {

struct Format {
    std::string_view extension;
    const char* name;
    CloudOpener* open;
};

constexpr Format formats[] = {
    {".bin", "bin", openBin},    {".pcd", "pcd", openPcd},    {".ply", "ply", openPly},
    {".las", "las", openLas},    {".laz", "laz", openLas},    {".csv", "csv", openText},
    {".tsv", "csv", openText},   {".txt", "csv", openText},   {".xyz", "csv", openText},
    {".asc", "csv", openText},   {".pts", "csv", openText},   {".xyzrgb", "csv", openText},
    {".xyzn", "csv", openText},  {".e57", "e57", openE57},    {".ptx", "ptx", openScannerFile},
    {".npy", "npy", openArrays}, {".npz", "npz", openArrays},
};

const Format* findFormat(const Path& file) {
    const Format* found = std::ranges::find(formats, extensionOf(file), &Format::extension);
    return found == std::end(formats) ? nullptr : found;
}

}  // namespace

std::string formatOf(const Path& file) {
    const Format* format = findFormat(file);
    return format ? format->name : "";
}

bool isReadOnlyFormat(const std::string& format) {
    return format == "e57" || format == "ptx";
}

std::unique_ptr<Cloud> openCloud(const Path& file, const SourceOptions& options, const Progress& progress) {
    if (const Format* format = findFormat(file)) return format->open(file, options, progress);
    std::string known;
    for (const Format& format : formats) known += fmt::format(" {}", format.extension);
    failIn(file, "not a point cloud that Stipple reads; it knows{}", known);
}

}  // namespace stipple
