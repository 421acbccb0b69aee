#include "core/io/poses/pose_file.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <numeric>

#include "core/io/paths.h"
#include "core/io/poses/number_rows.h"
#include "core/io/poses/pose_columns.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

constexpr std::size_t tumWidth = 8;
/// In seconds: how far a scan may lie outside a trajectory, and the longest gap that is bridged.
constexpr double timeTolerance = 0.06;
constexpr double longestGap = 2;

/// Clocks since 1970 also come in milli-, micro- and nanoseconds.
double inSeconds(double time) {
    while (time > 1e11 && std::isfinite(time)) time /= 1000;
    return time;
}

void requireFinite(const Path& file, std::uint64_t line, std::span<const double> numbers) {
    if (std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); })) return;
    failIn(file, "line {}: the pose is not finite: it holds NaN or infinity", line);
}

/// From the 12 or 16 numbers of a matrix, row by row.
Pose matrixPose(const Path& file, std::uint64_t line, std::span<const double> numbers) {
    requireFinite(file, line, numbers);
    if (numbers.size() == 16 && !Eigen::Vector4d(&numbers[12]).isApprox(Eigen::Vector4d::UnitW(), 1e-5)) {
        failIn(file, "line {}: the matrix does not end in 0 0 0 1; write it row by row", line);
    }
    Pose pose;
    std::ranges::copy(numbers.first(12), pose.rows.begin());
    const Eigen::Matrix3d rotation = toEigen(pose).linear();
    if (!(rotation * rotation.transpose()).isIdentity(0.05) || rotation.determinant() < 0) {
        failIn(file, "line {}: the pose is not a rotation and a translation", line);
    }
    return pose;
}

Pose tumPose(const Path& file, const NumberRow& row) {
    requireFinite(file, row.line, row.numbers);
    const double* values = &row.numbers[row.numbers.size() - 7];
    const Eigen::Quaterniond rotation(values[6], values[3], values[4], values[5]);
    if (rotation.norm() < 1e-6) failIn(file, "line {}: the quaternion is zero", row.line);
    return toPose(Eigen::Translation3d(values[0], values[1], values[2]) * rotation.normalized());
}

std::size_t widthOf(const NumberRow& row) {
    return row.numbers.size() + (row.named ? 1 : 0);
}

Pose poseOf(const Path& file, const NumberRow& row) {
    const std::size_t width = widthOf(row);
    if (width == tumWidth) return tumPose(file, row);
    if (row.named && width % 4 == 0)
        failIn(file, "line {}: {}", row.line, NumberParser::complaint(row.first));
    return matrixPose(file, row.line, std::span(row.numbers).last(width / 4 * 4));
}

/// Joins the lines of matrices that are written on three or four lines each.
std::vector<NumberRow> joinMatrixLines(const Path& file, const std::vector<NumberRow>& lines) {
    // BALM writes a time in place of the last 1.
    const bool square = lines.size() > 3 && std::ranges::count(std::span(lines[3].numbers).first(3), 0) == 3;
    const std::size_t height = square ? 4 : 3;
    if (lines.size() % height != 0) failIn(file, "line {}: the last matrix is incomplete", lines.back().line);
    std::vector<NumberRow> rows;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (i % height == 0) {
            rows.push_back(lines[i]);
        } else {
            std::ranges::copy(lines[i].numbers, std::back_inserter(rows.back().numbers));
        }
        if (i % height == 3) rows.back().numbers.back() = 1;
    }
    return rows;
}

/// Whether the text above the first row names the quaternion's w before its x, which is not TUM's order.
bool realPartComesFirst(const Path& file, std::uint64_t firstRow) {
    if (firstRow == 1) return false;
    LineReader lines(file);
    for (auto line = lines.next(); line && line->number < firstRow; line = lines.next()) {
        std::string text = lowerCase(line->text);
        std::erase_if(text, [](char c) { return c == '_' || c == '.'; });
        if (text.find("qx") != std::string::npos) return text.find("qw") < text.find("qx");
    }
    return false;
}

bool isUsualWidth(std::size_t width) {
    return std::ranges::count(std::array<std::size_t, 6>{4, tumWidth, 12, 13, 16, 17}, width) > 0;
}

/// Rows of the forms that need no names for their columns.
std::vector<NumberRow> usualRows(const Path& file, std::vector<NumberRow> rows) {
    const std::size_t width = widthOf(rows[0]);
    if (!isUsualWidth(width)) {
        failIn(file,
               "line {} has {} values; a pose has 12 or 16, perhaps after a name, or 8 in TUM's form. "
               "--pose-columns names other columns",
               rows[0].line, width);
    }
    for (const NumberRow& row : rows) {
        if (widthOf(row) != width) {
            failIn(file, "line {} has {} values where the first pose has {}", row.line, widthOf(row), width);
        }
        if (width == 4 && row.named)
            failIn(file, "line {}: {}", row.line, NumberParser::complaint(row.first));
    }
    if (width == tumWidth && realPartComesFirst(file, rows[0].line)) {
        for (NumberRow& row : rows)
            std::rotate(row.numbers.end() - 4, row.numbers.end() - 3, row.numbers.end());
    }
    return width == 4 ? joinMatrixLines(file, rows) : rows;
}

/// Each scan's number, if all are numbered.
std::optional<std::vector<std::size_t>> scanNumbers(std::span<const Scan> scans) {
    std::vector<std::size_t> numbers;
    for (const Scan& scan : scans) {
        const auto number = parseCount(scanStem(scan.name));
        if (!number || *number >= 100'000'000) return std::nullopt;
        numbers.push_back(*number);
    }
    return numbers;
}

/// The row of each scan, in a file that says nothing but their order. It may lie beyond the file.
std::vector<std::size_t> rowsByOrder(std::span<const Scan> scans, std::size_t rowCount, bool numberIsLine) {
    if (auto numbers = scanNumbers(scans); numbers && (numberIsLine || rowCount > scans.size()))
        return *numbers;
    std::vector<std::size_t> rows(scans.size());
    std::iota(rows.begin(), rows.end(), 0);
    return rows;
}

template <typename... Args>
ScanPose noPose(const Path& file, fmt::format_string<Args...> cause, Args&&... args) {
    return {.whyNone = file.string() + ": " + fmt::format(cause, std::forward<Args>(args)...)};
}

std::vector<ScanPose> matchByOrder(const Path& file, const std::vector<NumberRow>& rows,
                                   std::span<const Scan> scans, bool numberIsLine) {
    std::vector<ScanPose> poses;
    for (const std::size_t row : rowsByOrder(scans, rows.size(), numberIsLine)) {
        poses.push_back(row < rows.size()
                            ? ScanPose{poseOf(file, rows[row])}
                            : noPose(file, "too few poses: it has {}, and scan {} needs pose {}", rows.size(),
                                     scans[poses.size()].name, row + 1));
    }
    return poses;
}

/// Nothing if the first column names none of the scans.
std::optional<std::vector<ScanPose>> matchByName(const Path& file, const std::vector<NumberRow>& rows,
                                                 std::span<const Scan> scans) {
    // A spreadsheet drops the zeros in front of a number.
    const auto key = [](const std::string& name) {
        return parseCount(name) ? std::to_string(*parseCount(name)) : name;
    };
    std::multimap<std::string, const NumberRow*> byName;
    for (const NumberRow& row : rows) byName.emplace(key(Path(row.first).filename().string()), &row);
    std::vector<ScanPose> poses;
    // One word among numbers is a spoilt time.
    bool anyNamed = std::ranges::all_of(rows, &NumberRow::named);
    for (const Scan& scan : scans) {
        const auto [first, last] =
            byName.equal_range(byName.contains(scan.name) ? scan.name : key(scanStem(scan.name)));
        if (first == last) {
            poses.push_back(noPose(file, "too few poses: no line is named after scan {}", scan.name));
            continue;
        }
        if (std::prev(last)->second->numbers != first->second->numbers) {
            failIn(file, "line {}: a second pose for {}", std::prev(last)->second->line, scan.name);
        }
        poses.push_back({poseOf(file, *first->second)});
        anyNamed = true;
    }
    if (!anyNamed) return std::nullopt;
    return poses;
}

std::vector<ScanPose> matchByTime(const Path& file, const std::vector<NumberRow>& rows,
                                  std::span<const Scan> scans) {
    std::map<double, const NumberRow*> byTime;
    for (const NumberRow& row : rows) {
        if (row.named) failIn(file, "line {}: {}", row.line, NumberParser::complaint(row.first));
        requireFinite(file, row.line, std::span(row.numbers).first(1));
        byTime.emplace(inSeconds(row.numbers[0]), &row);
    }
    std::vector<ScanPose> poses;
    for (const Scan& scan : scans) {
        const auto number = parseNumber(scanStem(scan.name));
        if (!scan.time && !number) {
            failIn(file,
                   "its poses go by time, and scan {} has none: name scans by their times, or add times.txt",
                   scan.name);
        }
        const double time = inSeconds(scan.time ? *scan.time : *number);
        auto after = byTime.lower_bound(time);
        const auto before = after == byTime.begin() ? after : std::prev(after);
        if (after == byTime.end()) after = before;
        const auto nearest = time - before->first < after->first - time ? before : after;
        const double gap = after->first - before->first, miss = std::abs(nearest->first - time);
        if (miss > 0 && gap > 0 && gap <= longestGap) {
            poses.push_back({interpolate(poseOf(file, *before->second), poseOf(file, *after->second),
                                         (time - before->first) / gap)});
        } else if (miss <= timeTolerance) {
            poses.push_back({poseOf(file, *nearest->second)});
        } else {
            poses.push_back(
                noPose(file, "no pose near the time {:.3f} of scan {}; its times run from {:.3f} to {:.3f}",
                       time, scan.name, byTime.begin()->first, byTime.rbegin()->first));
        }
    }
    return poses;
}

/// Unless `timed`, a number in the first column may be a scan's name.
std::vector<ScanPose> matchRows(const Path& file, const std::vector<NumberRow>& rows,
                                std::span<const Scan> scans, bool numberIsLine, bool timed,
                                std::vector<std::string>& warnings) {
    const std::size_t width = widthOf(rows[0]);
    if (width == 12 || width == 16) {
        if (rows.size() > scans.size() && !scanNumbers(scans)) {
            warnings.push_back(
                fmt::format("{}: has {} poses for {} scans that are not numbered; the first are used",
                            file.string(), rows.size(), scans.size()));
        }
        return matchByOrder(file, rows, scans, numberIsLine);
    }
    if (!timed || rows[0].named) {
        if (auto poses = matchByName(file, rows, scans)) return *poses;
    }
    const auto numbersIt = [](const NumberRow& row, const Scan& scan) {
        return parseCount(row.first) && parseCount(row.first) == parseCount(scanStem(scan.name));
    };
    if (scans.back().time && std::ranges::equal(rows, scans, numbersIt) &&
        std::abs(inSeconds(rows.back().numbers[0]) - *scans.back().time) > timeTolerance) {
        warnings.push_back(file.string() +
                           ": its first column is taken for the scans' numbers, not for times");
        return matchByOrder(file, rows, scans, false);
    }
    if (scans[0].time || rows.size() != scans.size()) return matchByTime(file, rows, scans);
    warnings.push_back(
        fmt::format("{}: the scans have no times, so its poses are taken in order", file.string()));
    return matchByOrder(file, rows, scans, false);
}

/// Where the columns are named, others may hold text, such as ROS's frames.
std::vector<NumberRow> readPoseRows(const Path& file, const SourceOptions& options) try {
    return readNumberRows(file);
} catch (const Error&) {
    std::vector<NumberRow> rows = readNumberRows(file, false, true);
    const auto isText = [](double number) { return std::isnan(number); };
    if (std::ranges::none_of(rows[0].numbers, isText) ||
        (options.poseColumns.empty() && formInHeader(file, rows).empty()))
        throw;
    return rows;
}

/// KITTI raw's "2011-09-26 13:02:25.951199337" on each line, or nothing.
std::vector<NumberRow> readDates(const Path& file) {
    std::vector<NumberRow> rows;
    LineReader lines(file);
    while (const auto line = lines.next()) {
        if (holdsNoData(line->text)) continue;
        const std::string text(line->text);
        int year = 0, month = 0, day = 0, hour = 0, minute = 0, secondsAt = 0;
        // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the widths bound each number.
        std::sscanf(text.c_str(), "%4d-%2d-%2d %2d:%2d:%n", &year, &month, &day, &hour, &minute, &secondsAt);
        const auto date = std::chrono::year(year) / month / day;
        const auto rest = secondsAt > 0 && date.ok() ? parseNumber(text.substr(secondsAt)) : std::nullopt;
        if (!rest) return {};
        const double days = static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
        rows.push_back({.line = line->number, .numbers = {((days * 24 + hour) * 60 + minute) * 60 + *rest}});
    }
    return rows;
}

}  // namespace

Pose poseFromQuaternion(const Vec3& position, const std::array<double, 4>& quaternion) {
    return toPose(Eigen::Translation3d(toEigen(position)) *
                  Eigen::Quaterniond(quaternion.data()).normalized());
}

Pose interpolate(const Pose& from, const Pose& to, double share) {
    const Eigen::Quaterniond start(toEigen(from).linear()), end(toEigen(to).linear());
    const Vec3 origin = from.origin() + (to.origin() - from.origin()) * share;
    return toPose(Eigen::Translation3d(toEigen(origin)) * start.normalized().slerp(share, end.normalized()));
}

std::vector<PoseReading> readPoses(const Path& file, std::span<const Scan> scans, bool numberIsLine,
                                   const SourceOptions& options, std::vector<std::string>& warnings) {
    const std::vector<NumberRow> rows = readPoseRows(file, options);
    if (rows.empty()) failIn(file, "holds no poses");
    const std::size_t width = widthOf(rows[0]);
    std::string stated = options.poseColumns;
    if (stated.empty() && options.edition != Edition::First) stated = formInHeader(file, rows);
    std::vector<std::string> forms{stated};
    if (stated.empty())
        forms = !isUsualWidth(width) || options.autoPoses ? formsByValues(rows) : std::vector<std::string>();
    if (forms.empty())
        return {
            {"", matchRows(file, usualRows(file, rows), scans, numberIsLine, width == tumWidth, warnings)}};

    std::vector<PoseReading> readings;
    readings.reserve(forms.size());
    std::vector<std::string> repeated;
    for (const std::string& form : forms) {
        readings.push_back({form,
                            matchRows(file, asMatrixRows(file, rows, form), scans, numberIsLine, true,
                                      readings.empty() ? warnings : repeated),
                            stated.empty()});
    }
    return readings;
}

std::optional<NumberRow> findCalibrationRow(const Path& file, std::initializer_list<std::string> keys) {
    LineReader lines(file);
    while (const auto line = lines.next()) {
        std::string_view text =
            line->text.substr(std::min(line->text.find_first_not_of(" \t\""), line->text.size()));
        const std::string name(text.substr(0, text.find_first_of(":=;, \t\"")));
        if (std::ranges::count(keys, lowerCase(name)) == 0) continue;
        text.remove_prefix(std::min(text.find_first_of("+-.0123456789nN", name.size()), text.size()));
        if (text.data()[-1] == '"') text = {text.data() - 1, text.size() + 1};

        NumberParser parser;
        std::vector<double> numbers;
        for (const std::string_view cell : cellsOf(text, guessSeparator(text))) {
            const auto number = parser.parse(cell);
            if (!number) failIn(file, "line {}: {}", line->number, NumberParser::complaint(cell));
            numbers.push_back(*number);
        }
        return NumberRow{line->number, name, true, std::move(numbers)};
    }
    return std::nullopt;
}

Pose readCalibration(const Path& file) {
    if (const auto row = findCalibrationRow(file, {"tr", "tr_velo_to_cam", "tr_velo_cam"})) {
        if (row->numbers.size() != 12 && row->numbers.size() != 16)
            failIn(file, "line {}: Tr has {} numbers instead of 12", row->line, row->numbers.size());
        return matrixPose(file, row->line, row->numbers);
    }
    failIn(file,
           "no Tr line, which takes the camera's poses to the LiDAR; use the calib.txt that comes with "
           "SemanticKITTI or with KITTI's odometry calibration files");
}

bool readTimes(const Path& file, std::span<Scan> scans, bool numberIsLine) {
    std::vector<NumberRow> rows = readDates(file);
    if (rows.empty()) rows = readNumberRows(file, true);
    const std::vector<std::size_t> order = rowsByOrder(scans, rows.size(), numberIsLine);
    if (std::ranges::max(order) >= rows.size()) return false;
    for (std::size_t i = 0; i < scans.size(); ++i) {
        const NumberRow& row = rows[order[i]];
        if (!std::isfinite(row.numbers[0])) failIn(file, "line {}: the time is not finite", row.line);
        scans[i].time = inSeconds(row.numbers[0]);
    }
    return true;
}

std::optional<double> timeInName(const std::string& name) {
    const std::string stem = scanStem(name);
    const auto number = parseNumber(stem);
    // A small whole number counts scans.
    if (!number || !std::isfinite(*number) || (parseCount(stem) && *number < 1e8)) return std::nullopt;
    return inSeconds(*number);
}

Pose toLidarPose(const Pose& cameraPose, const Pose& calibration) {
    return toPose(toEigen(calibration).inverse() * toEigen(cameraPose) * toEigen(calibration));
}

}  // namespace stipple
