#include "core/columns/written_fields.h"

#include <cctype>

#include "core/io/output/staged_output.h"
#include "core/platform/files.h"
#include "core/project/project.h"
#include "core/store/codec.h"
#include "core/store/store.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

constexpr double noValue = std::numeric_limits<double>::quiet_NaN();
constexpr std::size_t longestName = 64;

/// The name is also a folder's, on any system.
bool isFieldName(const std::string& name) {
    const auto allowed = [](unsigned char letter) {
        return letter > 127 || std::isalnum(letter) != 0 || letter == '_' || letter == '-' || letter == ' ';
    };
    return !name.empty() && name.size() <= longestName && name.front() != ' ' && name.back() != ' ' &&
           std::ranges::all_of(name, allowed);
}

void requireChangeable(const Project& project) {
    if (!project.writable()) failIn(project.folder(), "the project is open read-only");
}

/// As floats if those hold every value exactly. The file's size says which it has.
void writeValues(const Path& path, std::span<const double> values) {
    const File file(path, File::Mode::Create);
    const std::vector<float> floats(values.begin(), values.end());
    const auto same = [](double value, float narrow) { return value == narrow || std::isnan(value); };
    file.write(0, std::ranges::equal(values, floats, same) ? std::as_bytes(std::span(floats))
                                                           : std::as_bytes(values));
}

double valueAt(const MappedFile& file, std::size_t records, std::size_t index) {
    const std::span<const std::byte> bytes = file.bytes();
    return bytes.size() == records * sizeof(float) ? reinterpret_cast<const float*>(bytes.data())[index]
                                                   : reinterpret_cast<const double*>(bytes.data())[index];
}

}  // namespace

WrittenFields::WrittenFields(const Project& project) : project_(project), folder_(project.home() / "fields") {
    std::error_code none;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder_, none)) {
        const std::string name = entry.path().filename().string();
        if (isFieldName(name) && entry.is_directory(none)) versions_[name] = lastVersion_;
    }
}

std::vector<std::string> WrittenFields::names() {
    const std::lock_guard lock(mutex_);
    std::vector<std::string> names;
    names.reserve(versions_.size());
    for (const auto& [name, version] : versions_) names.push_back(name);
    return names;
}

std::uint64_t WrittenFields::versionOf(const std::string& name) {
    const std::lock_guard lock(mutex_);
    const auto found = versions_.find(name);
    return found == versions_.end() ? 0 : found->second;
}

bool WrittenFields::hasScan(const std::string& name, std::uint32_t scan) {
    return exists(fileOf(name, scan));
}

/// By the scan's name, as a reindex may renumber the scans.
Path WrittenFields::fileOf(const std::string& name, std::uint32_t scan) const {
    const std::string& scanName = project_.info().scans[scan].name;
    return folder_ / name / fmt::format("{:016x}.values", checksumOf(std::as_bytes(std::span(scanName))));
}

void WrittenFields::write(std::uint32_t scan, const std::map<std::string, std::vector<double>>& fields) {
    requireChangeable(project_);
    // Not the folders above, which would bring back a project that has been removed.
    fs::create_directory(folder_);
    StagedOutput output;
    for (const auto& [name, values] : fields) {
        if (!isFieldName(name)) {
            fail("a field's name is up to {} letters, digits, - and _, with spaces only between them",
                 longestName);
        }
        writeValues(output.stage(fileOf(name, scan)), values);
    }
    output.commit();
    const std::lock_guard lock(mutex_);
    for (const auto& [name, values] : fields) {
        versions_[name] = ++lastVersion_;
        mapped_.erase({name, scan});
    }
}

void WrittenFields::remove(const std::string& name) {
    requireChangeable(project_);
    if (versionOf(name) == 0) fail("no field \"{}\" has been written into the project", name);
    fs::remove_all(folder_ / name);
    const std::lock_guard lock(mutex_);
    versions_.erase(name);
    mapped_.clear();
}

std::shared_ptr<const MappedFile> WrittenFields::mapped(const std::string& name, std::uint32_t scan) {
    constexpr std::size_t mostMapped = 1024;
    const std::lock_guard lock(mutex_);
    if (const auto found = mapped_.find({name, scan}); found != mapped_.end()) return found->second;
    std::shared_ptr<const MappedFile> values;
    if (hasScan(name, scan)) {
        values = std::make_shared<const MappedFile>(File(fileOf(name, scan), File::Mode::Read));
        const std::size_t records = project_.info().scans[scan].records, size = values->bytes().size();
        if (size != records * sizeof(float) && size != records * sizeof(double))
            failIn(fileOf(name, scan), "it does not hold a value for each record of scan {}", scan);
    }
    if (mapped_.size() >= mostMapped) mapped_.clear();
    return mapped_[{name, scan}] = values;
}

void WrittenFields::read(const std::string& name, std::uint32_t scan, std::span<double> records) {
    const auto file = mapped(name, scan);
    for (std::size_t index = 0; index < records.size(); ++index)
        records[index] = file ? valueAt(*file, records.size(), index) : noValue;
}

std::vector<double> WrittenFields::valuesIn(const std::string& name, NodeAccess& node) {
    std::vector<double> values(node.node().points, noValue);
    std::vector<std::uint32_t> indices;
    for (const ScanRun& run : node.labels().runs) {
        const auto file = mapped(name, run.scan);
        if (!file) continue;
        if (indices.empty()) indices = project_.store().reader().indices(node.id());
        const std::size_t records = project_.info().scans[run.scan].records;
        for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
            if (slot >= indices.size() || indices[slot] >= records)
                failIn(project_.folder(), "node {} names a record that its scan lacks", node.id());
            values[slot] = valueAt(*file, records, indices[slot]);
        }
    }
    return values;
}

ColumnRecipe WrittenFields::recipeOf(const std::string& name) {
    return {.name = "written:" + name,
            .ofNode = [this, name](NodeAccess& node,
                                   const Slots*) { return ColumnValues::exactly(valuesIn(name, node)); },
            .key = versionOf(name),
            .bytesPerPoint = sizeof(double)};
}

}  // namespace stipple
