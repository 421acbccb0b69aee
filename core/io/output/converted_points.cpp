#include "core/io/output/converted_points.h"

#include <algorithm>
#include <set>

#include "core/io/table/numeric_fields.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

bool isAnyOf(const Field& field, std::initializer_list<std::string_view> plainNames) {
    return std::ranges::count(plainNames, plainName(field.name)) > 0;
}

}  // namespace

ConvertedPoints::ConvertedPoints(ExportJob& job, std::span<const std::uint32_t> scans, bool finiteOnly)
    : job_(job),
      scans_(scans),
      finiteOnly_(finiteOnly),
      chosenClasses_(classIdCount, job.options.onlyClasses.empty()) {
    for (const ClassId id : job.options.onlyClasses) chosenClasses_[id] = true;
    std::set<std::string> layouts;
    for (const std::uint32_t scan : scans) {
        const Cloud& cloud = *job.files.scans[scan].cloud;
        if (layouts.insert(cloud.layout().fieldNames()).second) carryFieldsOf(cloud);
    }
    if (layouts.size() > 1) job.note("The scans have different fields; one that a scan lacks is 0 there.");
    summarise();
}

bool ConvertedPoints::hasIntensity() const {
    return std::ranges::any_of(scans_, [&](std::uint32_t scan) {
        return job_.files.scans[scan].cloud->intensityField() != nullptr;
    });
}

bool ConvertedPoints::oneGrid() const {
    const auto sameSteps = [](const Field* a, const Field* b) {
        return a->scale == b->scale && std::abs(std::remainder((a->offset - b->offset) / a->scale, 1)) < 1e-3;
    };
    return std::ranges::all_of(scans_, [&](std::uint32_t scan) {
        return std::ranges::equal(positionFields(firstCloud().layout()),
                                  positionFields(job_.files.scans[scan].cloud->layout()), sameSteps);
    });
}

void ConvertedPoints::carryFieldsOf(const Cloud& cloud) {
    for (const Field& field : cloud.otherFields()) {
        const bool unturnedNormal =
            placed() && isAnyOf(field, {"nx", "ny", "nz", "normalx", "normaly", "normalz"});
        const bool exact = field.type != Scalar::Int64 && field.type != Scalar::UInt64;
        if (unturnedNormal || !exact || !isPlainNumber(cloud, field)) {
            job_.note(fmt::format("The field \"{}\" is left out.", excerpt(field.name)));
            continue;
        }
        const bool scaled = field.mask == 0 && (field.scale != 1 || field.offset != 0);
        const Scalar type = scaled ? Scalar::Float64 : field.type;
        const auto known = std::ranges::find(carried_, exportedName(field), &Field::name);
        if (known == carried_.end()) {
            carried_.emplace_back(exportedName(field), type);
        } else if (known->type != type) {
            known->type = Scalar::Float64;
        }
    }
}

void ConvertedPoints::summarise() {
    Summary& all = summary_;
    all.carried.resize(carried_.size());
    forEachBatch([&](const Batch& batch) {
        all.count += batch.records.size();
        for (std::size_t i = 0; i < carried_.size(); ++i) {
            Span& span = all.carried[i];
            for (const double value : batch.carried[i]) {
                span = {std::min(span.lowest, value), std::max(span.highest, value),
                        span.whole && value == std::floor(value)};
            }
        }
        for (const Record& record : batch.records) {
            all.largestClass = std::max(all.largestClass, classOf(record.label));
            all.hasInstances = all.hasInstances || instanceOf(record.label) != 0;
            if (std::isfinite(record.intensity)) {
                all.lowestIntensity = std::min(all.lowestIntensity, record.intensity);
                all.highestIntensity = std::max(all.highestIntensity, record.intensity);
                all.wholeIntensities =
                    all.wholeIntensities && record.intensity == std::floor(record.intensity);
            }
            if (!record.position.finite()) continue;
            all.bounds.extend(record.position);
            for (const double value : {record.position.x, record.position.y, record.position.z}) {
                all.floatError = std::max(all.floatError, std::abs(value - static_cast<float>(value)));
            }
        }
    });
}

bool ConvertedPoints::Summary::fitsFloat() const {
    // Up to a kilometre from the origin, float32 moves a point by 0.031 mm at most.
    return floatError == 0 || floatError <= std::min(3.1e-5, bounds.longestSide() * 1e-6);
}

Vec3 ConvertedPoints::Summary::nearbyOrigin() const {
    return {std::round(bounds.centre().x), std::round(bounds.centre().y), std::floor(bounds.min.z) - 1};
}

bool ConvertedPoints::convert(Record& record, const Pose& pose) const {
    if (!chosenClasses_[classOf(record.label)]) return false;
    if (job_.options.merge && !isPoint(record.position, job_.info.sequence)) return false;
    if (finiteOnly_ && !record.position.finite()) {
        job_.note("Records with no position are left out, as this format cannot hold them.");
        return false;
    }
    if (placed()) record.position = pose * record.position;
    record.label = job_.mapped(record.label);
    if (job_.options.classColours) {
        const auto [entry, isNew] = colours_.try_emplace(classOf(record.label));
        if (isNew) entry->second = job_.schema().describe(classOf(record.label)).colour;
        record.colour = entry->second;
    }
    return true;
}

void ConvertedPoints::forEachBatch(const std::function<void(const Batch&)>& use) const {
    Batch batch{.carried = std::vector<std::vector<double>>(carried_.size())};
    std::vector<Label> labels;
    std::vector<double> values;
    for (const std::uint32_t scan : scans_) {
        const Cloud& cloud = *job_.files.scans[scan].cloud;
        const std::vector<Field> others = cloud.otherFields();
        cloud.read(0, [&](std::span<Record> records, const Block& block) {
            const std::uint32_t first = records[0].index;
            labels.resize(records.size());
            job_.read({scan, first}, labels);
            batch.records.clear();
            for (Record& record : records) {
                record.label = labels[record.index - first];
                if (job_.imageColours) record.colour = job_.imageColours({scan, record.index});
                if (convert(record, job_.info.scans[scan].pose)) batch.records.push_back(record);
            }
            for (std::size_t i = 0; i < carried_.size(); ++i) {
                values.assign(records.size(), 0);
                const auto field = std::ranges::find(others, carried_[i].name, exportedName);
                if (field != others.end()) block.get(*field, values);
                batch.carried[i].clear();
                for (const Record& record : batch.records)
                    batch.carried[i].push_back(values[record.index - first]);
            }
            use(batch);
        });
    }
}

}  // namespace stipple
