#include "core/cameras/calibration.h"

#include <nlohmann/json.hpp>

#include "core/io/poses/pose_file.h"
#include "core/io/text/fields.h"
#include "core/io/text/json_depth.h"
#include "core/io/text/line_reader.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

constexpr std::size_t mostFrames = 100'000;

template <typename Read>
auto readJsonFile(const Path& file, const Read& read) {
    const std::string text = readSmallFile(file);
    try {
        checkJsonDepth(text);
        const nlohmann::json json = nlohmann::json::parse(text, nullptr, true, true);
        if (!json.is_object()) fail("it must hold a JSON object");
        return read(Fields(Argument(json, "")));
    } catch (const nlohmann::json::parse_error& error) {
        failIn(file, "not valid JSON, at byte {}", error.byte);
    } catch (const nlohmann::json::out_of_range&) {
        failIn(file, "it holds a number that is too large");
    } catch (const Error& error) {
        failIn(file, "{}", error.what());
    }
}

Camera readFrame(Fields& frame, Fields& shared) {
    const auto find = [&](std::initializer_list<const char*> names) -> std::optional<Argument> {
        for (Fields* fields : {&frame, &shared}) {
            for (const char* name : names) {
                if (auto field = fields->optional(name)) return field;
            }
        }
        return std::nullopt;
    };
    const auto matrix = find({"intrinsics"});
    const Pose intrinsics = (matrix ? *matrix : frame["intrinsics"]).matrix(true);
    // With no size given, the optical axis is taken to meet the middle of the image.
    const auto side = [&](const std::optional<Argument>& given, double middle) {
        if (given) return static_cast<int>(given->whole(maxPictureSide));
        if (!(middle >= 0.5 && 2 * middle <= maxPictureSide)) fail("`width` and `height` are missing");
        return static_cast<int>(std::lround(2 * middle));
    };
    // NeRF and COLMAP count from the corner of the first pixel, where OpenCV counts from its centre.
    const Eigen::Affine3d toCentres((Eigen::Matrix3d() << 1, 0, -0.5, 0, 1, -0.5, 0, 0, 1).finished());
    return cameraFromMatrix(
        toPose(toCentres * toEigen(intrinsics) * toEigen(frame["camtoworld"].matrix()).inverse()),
        side(find({"width", "w"}), intrinsics.rows[2]), side(find({"height", "h"}), intrinsics.rows[6]));
}

}  // namespace

Camera cameraFromMatrix(const Pose& toPixels, int width, int height) {
    const Eigen::Affine3d given = toEigen(toPixels);
    const Eigen::Matrix3d rows = given.linear() / given.linear().row(2).norm();
    const Eigen::Vector3d across = rows.row(0), along = rows.row(1), forward = rows.row(2);
    const Eigen::Vector3d down = (along - along.dot(forward) * forward).normalized();
    const double focal = along.dot(down);
    const double stretch = across.dot(down.cross(forward)) / focal;
    const Vec3 eye = toVec3(given.inverse().translation());
    if (!(focal > 0 && stretch > 0 && std::isfinite(stretch) && eye.finite()))
        fail("the calibration is no camera's: its matrix is flat, mirrored or not finite");

    const Camera camera{.eye = eye,
                        .target = eye + toVec3(forward) * 10,
                        .up = toVec3(-down),
                        .width = width,
                        .height = height,
                        .fieldOfView = fieldOfViewFor(focal, height),
                        .optics = {.shift = {across.dot(forward) - (width - 1) / 2.0,
                                             along.dot(forward) - (height - 1) / 2.0},
                                   .stretch = stretch,
                                   .skew = across.dot(down) / focal}};
    projectionOf(camera);
    return camera;
}

Camera cropped(const Camera& camera, const Pixel& corner, double zoom, int width, int height) {
    Camera part = camera;
    part.width = width;
    part.height = height;
    part.fieldOfView = fieldOfViewFor(projectionOf(camera).scale * zoom, height);
    part.optics.shift = {(camera.width / 2.0 + camera.optics.shift.x - corner.x) * zoom - width / 2.0,
                         (camera.height / 2.0 + camera.optics.shift.y - corner.y) * zoom - height / 2.0};
    return part;
}

Pose readKittiCamera(const Path& file, int number) {
    const auto read = [&](std::initializer_list<std::string> keys, std::size_t count) {
        const auto row = findCalibrationRow(file, keys);
        if (row && row->numbers.size() != count) {
            failIn(file, "line {}: {} has {} numbers instead of {}", row->line, row->first,
                   row->numbers.size(), count);
        }
        return row;
    };
    const auto projection = read({fmt::format("p{}", number)}, 12);
    if (!projection) failIn(file, "no P{} line, which describes the camera of image_{}", number, number);
    Eigen::Affine3d toPixels = Eigen::Affine3d::Identity();
    toPixels.affine() = Eigen::Map<const PoseRows>(projection->numbers.data());
    if (const auto rectifying = read({"r0_rect", "r_rect"}, 9))
        toPixels.linear() = toPixels.linear() * Eigen::Matrix3d(rectifying->numbers.data()).transpose();
    return toPose(toPixels * toEigen(readCalibration(file)));
}

Pose readSustechCamera(const Path& file) {
    return readJsonFile(file, [](Fields fields) {
        return toPose(toEigen(fields["intrinsic"].matrix(true)) * toEigen(fields["extrinsic"].matrix()));
    });
}

std::vector<Camera> readFrames(const Path& file) {
    return readJsonFile(file, [](Fields shared) {
        std::vector<Camera> cameras;
        for (const Argument& item : shared["frames"].list(1, mostFrames)) {
            try {
                Fields frame(item);
                cameras.push_back(readFrame(frame, shared));
            } catch (const Error& error) {
                fail("frame {}: {}", cameras.size(), error.what());
            }
        }
        return cameras;
    });
}

}  // namespace stipple
