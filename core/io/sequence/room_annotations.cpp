#include "core/io/sequence/room_annotations.h"

#include <xxhash.h>

#include <algorithm>

#include "core/base/process.h"
#include "core/io/formats/formats.h"
#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

constexpr std::uintmax_t largestMended = 16 << 20;

/// The files give millimetres, and not always with the same digits.
std::uint64_t keyOf(const Vec3& position) {
    const std::array millimetres{std::llround(position.x * 1000), std::llround(position.y * 1000),
                                 std::llround(position.z * 1000)};
    return XXH3_64bits(millimetres.data(), sizeof millimetres);
}

/// The data set's few objects of other kinds, such as stairs, count as clutter.
Label labelOf(const Path& file, const Schema& schema) {
    const std::string stem = lowerCase(file.stem().string());
    const std::size_t split = std::min(stem.rfind('_'), stem.size());
    auto known = std::ranges::find(schema.classes, stem.substr(0, split), &ClassInfo::name);
    if (known == schema.classes.end()) known = std::ranges::find(schema.classes, "clutter", &ClassInfo::name);
    const std::uint64_t number = parseCount(stem.substr(std::min(split + 1, stem.size()))).value_or(0);
    return makeLabel(known->id, number < classIdCount ? static_cast<InstanceId>(number) : 0);
}

}  // namespace

RoomAnnotations::RoomAnnotations(const Path& folder, const Progress& progress) {
    const Schema schema = *findPreset("s3dis");
    for (const Path& file : listFolder(folder)) {
        if (formatOf(file) != "csv") continue;
        const Label label = labelOf(file, schema);
        std::optional<ScratchFolder> scratch;
        std::string text = file_size(file) < largestMended ? readSmallFile(file) : "";
        const auto stray = [](char c) { return c >= 0 && c < ' ' && c != '\t' && c != '\n' && c != '\r'; };
        if (std::ranges::count_if(text, stray) == 1) {
            std::ranges::replace_if(text, stray, ' ');
            OutputFile(scratch.emplace() / file.filename()).append(text);
            mended_.push_back(file);
        }
        openText(scratch ? *scratch / file.filename() : file, {.columns = "x,y,z"}, progress)
            ->read(0, [&](std::span<Record> records, const Block&) {
                for (const Record& record : records) labels_.emplace_back(keyOf(record.position), label);
            });
    }
    std::ranges::sort(labels_);
}

void RoomAnnotations::label(std::span<Record> records) const {
    for (Record& record : records) {
        const std::uint64_t key = keyOf(record.position);
        const auto found = std::ranges::lower_bound(labels_, std::pair(key, Label{0}));
        if (found != labels_.end() && found->first == key) record.label = found->second;
    }
}

}  // namespace stipple
