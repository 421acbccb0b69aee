#include "core/cameras/calibration.h"

#include <functional>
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

using FieldFinder = std::function<std::optional<Argument>(std::initializer_list<const char*>)>;

/// As one list in OpenCV's order, or as NeRF's tools write it, a field for each coefficient.
Distortion readDistortion(const FieldFinder& find) {
    constexpr std::size_t mostCoefficients = 14;
    const auto name = find({"distortion_model", "camera_model"}), fisheye = find({"is_fisheye"});
    const std::string model = fisheye && fisheye->boolean() ? "fisheye" : name ? name->text() : "";
    std::vector<double> coefficients;
    if (const auto list = find({"distortion", "distortion_coefficients", "dist_coeffs"})) {
        for (const Argument& item : list->list(0, mostCoefficients)) coefficients.push_back(item.number());
        return distortionNamed(model, coefficients);
    }
    for (const char* key : distortionNamed(model, {}).fisheye
                               ? std::vector{"k1", "k2", "k3", "k4"}
                               : std::vector{"k1", "k2", "p1", "p2", "k3", "k4", "k5", "k6"}) {
        const auto value = find({key});
        coefficients.push_back(value ? value->number() : 0);
    }
    return distortionNamed(model, coefficients);
}

/// Gives the first of some names that the first of `places` to have any has.
FieldFinder finderIn(std::vector<Fields*> places) {
    return [places = std::move(places)](std::initializer_list<const char*> names) -> std::optional<Argument> {
        for (Fields* fields : places) {
            for (const char* name : names) {
                if (auto field = fields->optional(name)) return field;
            }
        }
        return std::nullopt;
    };
}

Lens readFrame(Fields& frame, Fields& shared) {
    const FieldFinder find = finderIn({&frame, &shared});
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
    const Camera ideal = cameraFromMatrix(
        toPose(toCentres * toEigen(intrinsics) * toEigen(frame["camtoworld"].matrix()).inverse()),
        side(find({"width", "w"}), intrinsics.rows[2]), side(find({"height", "h"}), intrinsics.rows[6]));
    return Lens(ideal, readDistortion(find));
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

Calibration readSustechCamera(const Path& file) {
    return readJsonFile(file, [](Fields fields) {
        return Calibration{
            toPose(toEigen(fields["intrinsic"].matrix(true)) * toEigen(fields["extrinsic"].matrix())),
            readDistortion(finderIn({&fields}))};
    });
}

std::vector<Lens> readFrames(const Path& file) {
    return readJsonFile(file, [](Fields shared) {
        std::vector<Lens> cameras;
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
