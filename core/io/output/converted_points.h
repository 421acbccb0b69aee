#pragma once

#include "core/io/output/export_job.h"

namespace stipple {

/// The points that go into one new file: those of some scans, filtered, placed and coloured as the options
/// say.
class ConvertedPoints {
public:
    /// With `finiteOnly`, the format has no way to store a missing position.
    ConvertedPoints(ExportJob& job, std::span<const std::uint32_t> scans, bool finiteOnly);

    struct Batch {
        std::vector<Record> records;
        /// For each of carriedFields(), a value for each record.
        std::vector<std::vector<double>> carried;
    };
    void forEachBatch(const std::function<void(const Batch&)>& use) const;

    /// The source's fields beyond those of Record, with names and types that any format can hold.
    const std::vector<Field>& carriedFields() const { return carried_; }
    const Cloud& firstCloud() const { return *job_.files.scans[scans_[0]].cloud; }
    bool hasIntensity() const;
    bool withInstances() const { return !job_.options.classesOnly; }
    /// Whether all the scans store positions with one scale, and offsets that are a whole number of steps
    /// apart.
    bool oneGrid() const;
    bool hasColour() const { return job_.options.recolours() || job_.info.hasColour; }
    /// Whether poses have moved the points from where their files have them.
    bool placed() const {
        return job_.options.merge && job_.info.kind == SourceKind::Drive && job_.info.posed;
    }

    /// The values of a field.
    struct Span {
        double lowest = 0, highest = 0;
        bool whole = true;
    };
    /// What a header and a choice of types need to know.
    struct Summary {
        std::uint64_t count = 0;
        Box bounds;
        /// How far storing a coordinate as float32 would move it, at most.
        double floatError = 0;
        ClassId largestClass = 0;
        bool hasInstances = false;
        float lowestIntensity = 0, highestIntensity = 0;
        bool wholeIntensities = true;

        /// For each of carriedFields().
        std::vector<Span> carried;

        bool fitsFloat() const;
        /// A round place from which float32 measures the points well. None of them lies there, as (0,0,0)
        /// means no return.
        Vec3 nearbyOrigin() const;
    };
    const Summary& summary() const { return summary_; }

private:
    void carryFieldsOf(const Cloud& cloud);
    void summarise();
    /// Prepares `record`, and returns whether it is written.
    bool convert(Record& record, const Pose& pose) const;

    ExportJob& job_;
    std::span<const std::uint32_t> scans_;
    bool finiteOnly_;
    std::vector<bool> chosenClasses_;
    mutable std::map<ClassId, Rgb> colours_;
    std::vector<Field> carried_;
    Summary summary_;
};

}  // namespace stipple
