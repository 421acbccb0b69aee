// A cloud whose records are put together from numpy arrays of one length: a .npy file, the members of an .npz
// file, or the files of one of Pointcept's scenes.

#include <fmt/format.h>

#include <algorithm>

#include "core/base/process.h"
#include "core/io/arrays/label_arrays.h"
#include "core/io/arrays/npy.h"
#include "core/io/arrays/scenes.h"
#include "core/io/formats/formats.h"
#include "core/io/formats/text_columns.h"
#include "core/io/paths.h"
#include "core/io/table/binary_block.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

std::string nameOf(const NpyArray& array) {
    return Path(array.bytes.member.empty() ? array.bytes.file : Path(array.bytes.member)).stem().string();
}

bool isNamed(const NpyArray& array, std::initializer_list<std::string_view> plainNames) {
    return std::ranges::count(plainNames, plainName(nameOf(array))) > 0;
}

/// The names that an array's own name gives its columns.
Row columnsByName(const NpyArray& array) {
    const std::size_t width = array.layout.fields.size();
    Row names;
    if (width >= 3 && isNamed(array, {"color", "colors", "colour", "colours", "rgb", "rgba"}))
        names = {"red", "green", "blue"};
    if (width == 3 && isNamed(array, {"normal", "normals"})) names = {"nx", "ny", "nz"};
    if (width == 1) {
        names = {isNamed(array, {"strength", "intensities"}) ? "intensity"
                 : isNamed(array, {"segment"})               ? "label"
                                                             : nameOf(array)};
    }
    while (names.size() < width) names.push_back(fmt::format("{}_{}", nameOf(array), names.size() + 1));
    return names;
}

/// As the bare columns of a text file get their names.
Row columnsByValues(const NpyArray& array, const SourceOptions& options) {
    constexpr std::uint64_t sampledRows = 200;
    const std::size_t width = array.layout.fields.size();
    if (width < 3) {
        failIn(array.bytes.place(), "no x, y, z: it has {} {}", width,
               width == 1 ? "column. If those are labels, open their cloud with --labels" : "columns");
    }
    if (width == 3 && options.columns.empty()) return {"x", "y", "z"};
    std::vector<Row> rows(std::max<std::uint64_t>(1, std::min(sampledRows, array.rows)), Row(width, "0"));
    const std::vector<double> values = NpyReader(array).numbers(std::min(sampledRows, array.rows));
    for (std::size_t i = 0; i < values.size(); ++i)
        rows[i / width][i % width] = fmt::format("{:.9g}", values[i]);
    return nameColumns(array.bytes.file, {}, rows, false, options);
}

/// Moves the array with the positions to the front. Returns false where x, y and z are an array each.
bool leadWithPositions(const Path& file, std::vector<NpyArray>& arrays) {
    const auto lead = [&](auto fits) {
        if (std::ranges::count_if(arrays, fits) != 1) return false;
        std::ranges::stable_partition(arrays, fits);
        return true;
    };
    const auto wide = [](const NpyArray& array) { return array.layout.fields.size() >= 3; };
    for (const char* name :
         {"coord", "coords", "xyz", "points", "pos", "positions", "vertices", "pointcloud"}) {
        if (lead([&](const NpyArray& array) { return wide(array) && isNamed(array, {name}); })) return true;
    }
    if (lead([](const NpyArray& array) { return isNamed(array, {"x"}); })) return wide(arrays[0]);
    if (lead(wide)) return true;
    Row names;
    for (const NpyArray& array : arrays) names.push_back(excerpt(nameOf(array)));
    failIn(file, "no x, y, z: name the array of positions coord, xyz or points. It has {}",
           fmt::join(names, ", "));
}

class ArrayCloud final : public Cloud {
public:
    ArrayCloud(const Path& path, const SourceOptions& options)
        : Cloud(path), zipped_(formatOf(path) == "npz") {
        Layout layout;
        const bool positionsLead = !zipped_ || gatherMembers(layout);
        if (!zipped_) gatherFiles();
        for (const NpyArray& array : arrays_) {
            const bool guessed = positionsLead && &array == arrays_.data() && !array.structured;
            const Row names = guessed ? columnsByValues(array, options) : columnsByName(array);
            if (guessed && names.size() > 3) layout.guessedColumns = fmt::format("{}", fmt::join(names, ","));
            for (std::size_t i = 0; i < names.size(); ++i) {
                const Field& field = array.layout.fields[i];
                layout.add(array.structured ? field.name : names[i], field.type, field.count);
            }
        }
        describe(std::move(layout), arrays_[0].rows, options);
    }

    std::optional<std::uint64_t> recordsOffset() const override {
        if (zipped_ || arrays_.size() > 1 || !arrays_[0].plain()) return std::nullopt;
        return arrays_[0].headerSize;
    }

    void visit(std::uint32_t count, const BlockVisitor& visitor) const override {
        std::vector<NpyReader> readers(arrays_.begin(), arrays_.end());
        std::string records;
        for (std::uint64_t first = 0; first < count; first += blockRecords) {
            const std::size_t rows = std::min<std::uint64_t>(blockRecords, count - first);
            records.resize(rows * layout().width);
            for (std::size_t i = 0, at = 0; i < readers.size(); at += arrays_[i++].layout.width)
                readers[i].read(rows, &records[at], layout().width);
            visitBinaryRecords(records, layout(), visitor);
        }
    }

    void rewrite(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const override {
        if (zipped_) return rewriteMembers(added, writer, out);
        NpyArray copy = arrays_[0];
        if (!added.empty() && !copy.structured) {
            failIn(path(), "it has no column for \"{}\"; export with --format npy{}", added[0].name,
                   labelFields().instance ? "" : ", or with --classes-only");
        }
        for (const Field& field : added) copy.layout.add(field.name, field.type);
        out.append(copy.header());
        writeBlocks(writer, out);
    }

    std::string preset() const override { return "numbered"; }
    std::string sideExtension() const override {
        return zipped_ || arrays_[0].structured ? "" : std::string(labelArrayEnding);
    }

private:
    void gatherFiles() {
        arrays_.push_back(openNpy(wholeFile(path())));
        for (const Path& file : sceneFieldFiles(path())) {
            const NpyArray& array = arrays_.emplace_back(openNpy(wholeFile(file)));
            if (array.rows != arrays_[0].rows) {
                failIn(file, "wrong length: it has {} rows, but {} has {} points", array.rows,
                       path().filename().string(), arrays_[0].rows);
            }
        }
    }

    bool gatherMembers(Layout& layout) {
        constexpr std::size_t mostArrays = 64;
        std::string cause = path().string() + ": no points: it holds no arrays";
        for (const StoredBytes& member : zipMembers(path())) {
            try {
                if (extensionOf(member.member) == ".npy") arrays_.push_back(openNpy(member));
            } catch (const NoTable& error) {
                cause = error.what();
                layout.passedOver.push_back("the array " + excerpt(Path(member.member).stem().string()));
            }
        }
        if (arrays_.empty()) throw Error(cause);
        const bool positionsLead = leadWithPositions(path(), arrays_);
        const auto others = std::ranges::stable_partition(
            arrays_, [rows = arrays_[0].rows](const NpyArray& array) { return array.rows == rows; });
        for (const NpyArray& array : others)
            layout.passedOver.push_back("the array " + excerpt(nameOf(array)));
        arrays_.erase(others.begin(), others.end());
        if (arrays_.size() > mostArrays)
            failIn(path(), "more than {} of its arrays have a row for each point", mostArrays);
        return positionsLead;
    }

    /// Each array that holds labels is written anew, an added field becomes one, and the rest are copied.
    void rewriteMembers(std::span<const Field> added, const BlockWriter& writer, OutputFile& out) const {
        struct Part {
            std::size_t position, width;
            OutputFile file;

            Part(std::size_t start, std::size_t size, const Path& path)
                : position(start), width(size), file(path) {}
        };
        const ScratchFolder scratch;
        std::map<std::string, Part> parts;
        std::size_t width = 0;
        const auto addPart = [&](const std::string& member, const NpyArray& array) {
            const auto [part, isNew] =
                parts.try_emplace(member, width, array.layout.width, scratch / std::to_string(width));
            if (!isNew) failIn(path(), "it has two arrays named {}", excerpt(member));
            part->second.file.append(array.header());
        };
        for (const NpyArray& array : arrays_) {
            const auto holds = [&](const std::optional<Field>& field) {
                return field && field->position >= width && field->position < width + array.layout.width;
            };
            if (holds(labelFields().classId) || holds(labelFields().fullClass) ||
                holds(labelFields().instance))
                addPart(array.bytes.member, array);
            width += array.layout.width;
        }
        for (const Field& field : added) {
            Layout column;
            column.add("", field.type);
            addPart(field.name + ".npy", newNpy(column, records(), false));
            width += column.width;
        }
        visit(records(), [&](const Block& block) {
            std::string whole, piece;
            writer(block, whole);
            for (auto& [member, part] : parts) {
                piece.clear();
                for (std::size_t at = part.position; at < whole.size(); at += width)
                    piece.append(whole, at, part.width);
                part.file.append(piece);
            }
        });
        std::vector<StoredBytes> members = zipMembers(path());
        for (const auto& [member, part] : parts) {
            const auto old = std::ranges::find(members, member, &StoredBytes::member);
            (old == members.end() ? members.emplace_back() : *old) =
                wholeFile(part.file.file().path(), member);
        }
        writeZip(members, out);
    }

    bool zipped_;
    std::vector<NpyArray> arrays_;
};

}  // namespace

std::unique_ptr<Cloud> openArrays(const Path& file, const SourceOptions& options, const Progress&) {
    return std::make_unique<ArrayCloud>(file, options);
}

}  // namespace stipple
