#include "core/io/poses/pose_columns.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numbers>

#include "core/io/table/layout.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

/// Such as "qw" for EuRoC's "q_RS_w []" and ROS's "field.pose.orientation.w".
std::string roleOf(std::string_view heading) {
    std::string name = plainName(heading);
    const auto has = [&](const char* word) { return name.find(word) != std::string::npos; };
    const bool ofMotion =
        has("veloc") || has("twist") || has("acc") || has("angular") || has("linear") || has("rate") ||
        (name.size() == 2 && std::string_view("vwa").find(name[0]) != std::string_view::npos) ||
        (name.size() == 4 && has("vel"));
    if (ofMotion) return "-";
    for (const std::string angle : {"roll", "pitch", "yaw"}) {
        const bool degrees = lowerCase(heading).find("deg") != std::string::npos ||
                             heading.find("°") != std::string_view::npos;
        if (name.starts_with(angle)) return degrees ? angle + "_deg" : angle;
    }
    if (name == "t" || has("time") || has("stamp")) return "time";
    if (name.empty() || name.back() < 'w' || name.back() > 'z' || has("index")) return "-";
    const bool turn = name[0] == 'q' || has("orient") || has("quat") || has("rot") || name == "w";
    return (turn ? "q" : "") + name.substr(name.size() - 1);
}

bool holdsQuaternions(const std::vector<NumberRow>& rows, std::size_t first) {
    return std::ranges::all_of(rows, [&](const NumberRow& row) {
        const std::size_t at = first - (row.named ? 1 : 0);
        return at < row.numbers.size() && at + 4 <= row.numbers.size() &&
               std::abs(Eigen::Vector4d(&row.numbers[at]).norm() - 1) < 0.002;
    });
}

}  // namespace

std::string formInHeader(const Path& file, const std::vector<NumberRow>& rows) {
    const std::size_t width = rows[0].numbers.size() + (rows[0].named ? 1 : 0);
    if (rows[0].line == 1) return {};
    LineReader lines(file);
    for (auto line = lines.next(); line && line->number < rows[0].line; line = lines.next()) {
        const std::string_view text =
            line->text.substr(std::min(line->text.find_first_not_of("#%/ "), line->text.size()));
        for (const char separator : {',', ';', '\t', ' '}) {
            std::vector<std::string> roles;
            for (const std::string_view heading : cellsOf(text, separator)) {
                // ROS puts the time of arrival first.
                if (heading.ends_with("header.stamp")) std::ranges::replace(roles, "time", "-");
                roles.push_back(roleOf(heading));
            }
            const auto names = [&](std::initializer_list<std::string_view> wanted) {
                return std::ranges::all_of(wanted,
                                           [&](auto role) { return std::ranges::count(roles, role) > 0; });
            };
            if (roles.size() != width || !names({"x", "y", "z"})) continue;
            if (names({"qx", "qy", "qz", "qw"}) || names({"roll", "pitch", "yaw"}) ||
                names({"roll_deg", "pitch_deg", "yaw_deg"}))
                return fmt::format("{}", fmt::join(roles, ","));
        }
    }
    return {};
}

std::vector<std::string> formsByValues(const std::vector<NumberRow>& rows) {
    const std::size_t width = rows[0].numbers.size() + (rows[0].named ? 1 : 0);
    // The second row of a matrix can pass for a quaternion.
    if (width == 12 || width == 13 || width == 16 || width == 17) return {};
    if (holdsQuaternions(rows, 4)) return {"time,x,y,z,qx,qy,qz,qw", "time,x,y,z,qw,qx,qy,qz"};
    if (rows[0].named) return {};
    if (holdsQuaternions(rows, 3)) return {"x,y,z,qx,qy,qz,qw", "x,y,z,qw,qx,qy,qz"};
    if (width != 6 && width != 7) return {};
    const std::string position = width == 7 ? "time,x,y,z," : "x,y,z,";
    std::vector<std::string> forms{position + "roll,pitch,yaw", position + "roll_deg,pitch_deg,yaw_deg"};
    const auto passesATurn = [](const NumberRow& row) {
        return !row.numbers.empty() && std::abs(row.numbers.back()) > 7;
    };
    if (std::ranges::any_of(rows, passesATurn)) std::ranges::reverse(forms);
    return forms;
}

std::vector<NumberRow> asMatrixRows(const Path& file, const std::vector<NumberRow>& rows,
                                    const std::string& form) {
    std::map<std::string, std::size_t> places;
    const Cells roles = cellsOf(form, ',');
    for (std::size_t i = 0; i < roles.size(); ++i) places.emplace(lowerCase(roles[i]), i);
    std::vector<NumberRow> matrices;
    for (const NumberRow& row : rows) {
        const auto value = [&](const std::string& role) {
            if (!places.contains(role)) failIn(file, "--pose-columns names no {}", role);
            const std::size_t at = places.at(role) - (row.named ? 1 : 0);
            if (at >= row.numbers.size()) failIn(file, "line {} has no number for {}", row.line, role);
            return row.numbers[at];
        };
        const auto angle = [&](const std::string& role) {
            return places.contains(role + "_deg") ? value(role + "_deg") * std::numbers::pi / 180
                                                  : value(role);
        };
        const Eigen::Quaterniond turn =
            places.contains("qw") ? Eigen::Quaterniond(value("qw"), value("qx"), value("qy"), value("qz"))
                                  : Eigen::AngleAxisd(angle("yaw"), Eigen::Vector3d::UnitZ()) *
                                        Eigen::AngleAxisd(angle("pitch"), Eigen::Vector3d::UnitY()) *
                                        Eigen::AngleAxisd(angle("roll"), Eigen::Vector3d::UnitX());
        if (turn.norm() < 1e-6) failIn(file, "line {}: the quaternion is zero", row.line);
        const Pose pose =
            toPose(Eigen::Translation3d(value("x"), value("y"), value("z")) * turn.normalized());
        NumberRow& matrix = matrices.emplace_back(row.line, row.first, row.named);
        if (places.contains("time") && !row.named) matrix.numbers.push_back(value("time"));
        matrix.numbers.insert(matrix.numbers.end(), pose.rows.begin(), pose.rows.end());
    }
    return matrices;
}

}  // namespace stipple
