#include "core/io/bags/deskew.h"

#include "core/io/bags/message_cloud.h"
#include "core/model/cuboid.h"

namespace stipple {
namespace {

constexpr std::pair<double, const char*> units[] = {
    {1, "seconds"}, {1e-3, "milliseconds"}, {1e-6, "microseconds"}, {1e-9, "nanoseconds"}};
/// In seconds. Units lie a thousand apart, so only one makes a sweep last from a millisecond or so to this.
constexpr double longestSweep = 1.2;
/// The motion is worked out at this many steps through a sweep, and is straight between them.
constexpr std::size_t sweepSteps = 64;

const Field* timeFieldOf(const Cloud& cloud) {
    return cloud.layout().find({"t", "time", "timestamp", "offset_time", "time_offset", "stamp", "timestamps",
                                "stamps", "point_time", "point_time_offset", "relative_time"});
}

std::vector<double> valuesOf(const Cloud& cloud, const Field& field) {
    std::vector<double> values(cloud.records());
    std::size_t done = 0;
    cloud.visit(cloud.records(), [&](const Block& block) {
        block.get(field, std::span(values).subspan(std::exchange(done, done + block.size()), block.size()));
    });
    return values;
}

/// Without the strays, and the zeros that drivers give to records with no return.
std::pair<double, double> usualRange(const Cloud& cloud, const Field& field) {
    const std::vector<double> all = valuesOf(cloud, field);
    std::vector<double> values;
    cloud.read(0, [&](std::span<Record> records, const Block&) {
        for (const Record& record : records) {
            if (isPoint(record.position, true) && std::isfinite(all[record.index]))
                values.push_back(all[record.index]);
        }
    });
    if (values.empty()) return {0, 0};
    std::ranges::sort(values);
    const std::size_t strays = values.size() / 100;
    return {values[strays], values[values.size() - 1 - strays]};
}

}  // namespace

std::optional<PointClock> PointClock::find(const SourceFiles& files) {
    const auto middle = std::find_if(files.scans.begin() + std::ssize(files.scans) / 2, files.scans.end(),
                                     [](const ScanFiles& scan) { return scan.cloud->records() > 1; });
    const Field* field = middle == files.scans.end() ? nullptr : timeFieldOf(*middle->cloud);
    if (!field) return std::nullopt;
    const auto [low, high] = usualRange(*middle->cloud, *field);

    PointClock clock;
    clock.field_ = field->name;
    const auto unit = std::ranges::find_if(
        units, [span = high - low](const auto& candidate) { return span * candidate.first <= longestSweep; });
    if (low == high || unit == std::end(units)) return std::nullopt;
    clock.unit_ = unit->first;
    const double ifRelative = std::abs(low * clock.unit_),
                 ifAbsolute = std::abs(low * clock.unit_ - *middle->time);
    clock.origin_ = std::min(ifRelative, ifAbsolute) > longestSweep ? Origin::Foreign
                    : ifRelative <= ifAbsolute                      ? Origin::Header
                                                                    : Origin::Absolute;
    return clock;
}

std::vector<float> PointClock::offsetsOf(const ScanFiles& scan) const {
    const auto& cloud = dynamic_cast<const MessageCloud&>(*scan.cloud);
    std::vector<float> offsets(cloud.records());
    const Field* field = cloud.layout().find({field_});
    if (!field) return offsets;
    const double origin = origin_ == Origin::Header     ? -cloud.timeBase()
                          : origin_ == Origin::Absolute ? *scan.time
                                                        : usualRange(cloud, *field).first * unit_;
    std::ranges::transform(valuesOf(cloud, *field), offsets.begin(), [&](double value) {
        const double offset = value * unit_ - origin;
        return std::abs(offset) <= 2 * longestSweep ? static_cast<float>(offset) : 0;
    });
    return offsets;
}

std::string PointClock::describe() const {
    return fmt::format("the field \"{}\", in {}{}", field_,
                       std::ranges::find(units, unit_, &std::pair<double, const char*>::first)->second,
                       origin_ == Origin::Header ? " from the scan's time" : "");
}

void prepareDeskewing(SourceFiles& files, SourceInfo& info, bool moved) {
    if (!files.clock) return;
    const auto throughPoses = std::make_shared<const Motion>(info.scans);
    for (ScanFiles& scan : files.scans) {
        if (moved || !scan.motion) scan.motion = throughPoses;
    }
    if (std::ranges::all_of(files.scans, [](const ScanFiles& scan) { return scan.motion->still(); })) return;
    info.account.push_back(fmt::format("Motion: undone by {} (--no-deskew).", files.clock->describe()));
    if (!files.clock->foreign()) return;
    info.warnings.push_back(
        info.path.string() +
        ": its points' times are by another clock than its headers', so each scan is taken to "
        "start at its header's time; --no-deskew leaves the points as they are");
}

Deskew deskewFor(const ScanFiles& scan, const PointClock& clock, const Motion& motion) {
    if (motion.still() || scan.cloud->records() == 0) return {};
    std::vector<float> offsets = clock.offsetsOf(scan);
    const auto [first, last] = std::ranges::minmax(offsets);
    constexpr double shortestStep = 1e-6, spareReach = 0.1;
    const double step = std::max(double{last - first} / sweepSteps, shortestStep);
    const double reach = std::max(-first, last) + spareReach;
    const std::optional<Pose> own = motion.at(*scan.time, reach);
    if (!own) return {};
    std::vector<Pose> toOwn;
    for (std::size_t i = 0; i <= sweepSteps + 1; ++i) {
        const std::optional<Pose> then = motion.at(*scan.time + first + i * step, reach);
        if (!then) return {};
        toOwn.push_back(inverseOf(*own) * *then);
    }
    return [offsets = std::move(offsets), toOwn = std::move(toOwn), start = first,
            perSecond = 1 / step](std::span<Record> records) {
        for (Record& record : records) {
            if (!isPoint(record.position, true)) continue;
            const double steps = (offsets[record.index] - start) * perSecond;
            const auto whole = static_cast<std::size_t>(steps);
            const Vec3 before = toOwn[whole] * record.position, after = toOwn[whole + 1] * record.position;
            record.position = before + (after - before) * (steps - whole);
        }
    };
}

}  // namespace stipple
