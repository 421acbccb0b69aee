// KITTI's boxes are in the rectified camera's frame: x right, y down, z forward. The place is the middle of
// the floor, the size is height, width, length, and the one angle is about y, from x.

#include <fmt/format.h>

#include <algorithm>
#include <numbers>

#include "core/io/boxes/box_formats.h"
#include "core/io/paths.h"
#include "core/io/poses/number_rows.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

/// A box with no turn, in the camera's frame.
const Pose boxAxes = poseOf({1, 0, 0}, {0, 0, 1}, {0, -1, 0});

struct KittiRig {
    /// From the scan's frame. Without a calibration, the camera looks along the scan's x.
    Pose toCamera = poseOf({0, 0, 1}, {-1, 0, 0}, {0, -1, 0});
    std::optional<Pose> toPixels;

    static KittiRig read(const Path& file) {
        KittiRig rig;
        std::optional<Pose> fromScan;
        Pose rectify;
        for (const NumberRow& row : readNumberRows(file)) {
            const std::string key = lowerCase(row.first.substr(0, row.first.find(':')));
            const std::vector<double>& n = row.numbers;
            Pose matrix;
            if (n.size() == 12) std::ranges::copy(n, matrix.rows.begin());
            if (n.size() == 12 && (key == "tr" || key == "tr_velo_to_cam" || key == "tr_velo_cam"))
                fromScan = matrix;
            if (n.size() == 12 && key == "p2") rig.toPixels = matrix;
            if (n.size() == 9 && (key == "r0_rect" || key == "r_rect"))
                rectify = poseOf({n[0], n[3], n[6]}, {n[1], n[4], n[7]}, {n[2], n[5], n[8]});
        }
        if (!fromScan) failIn(file, "has no Tr_velo_to_cam, Tr_velo_cam or Tr, which places KITTI's boxes");
        rig.toCamera = rectify * *fromScan;
        return rig;
    }

    std::string text() const {
        return (toPixels ? fmt::format("P2: {}\n", fmt::join(toPixels->rows, " ")) : "") +
               fmt::format("R0_rect: 1 0 0 0 1 0 0 0 1\nTr_velo_to_cam: {}\n", fmt::join(toCamera.rows, " "));
    }
};

/// The calibration for a file of boxes, named after `namesake`, that lies in `root` or is the source's.
Path calibrationFor(const Path& root, const Path& namesake, const BoxedScans& scans) {
    const auto in = [&](const Path& folder) {
        const Path own = findCompanion(folder / "calib", namesake, ".txt");
        return own.empty() ? findIn(folder, {"calib.txt"}) : own;
    };
    Path beside = root.empty() || root == scans.root() ? Path() : in(root);
    if (!beside.empty()) return beside;
    if (!scans.calibration.empty()) return scans.calibration;
    Path own = in(scans.root());
    return own.empty()
               ? findCompanion(scans.source.parent_path().parent_path() / "calib", scans.source, ".txt")
               : own;
}

void readRow(Cells cells, std::optional<std::uint32_t> scan,
             const std::map<std::uint64_t, std::uint32_t>& frames, const std::function<Pose()>& toScan,
             NumberParser& parser, TrackCollector& into) {
    std::string key;
    if (cells.size() == 17 || cells.size() == 18) {
        const auto frame = parseCount(cells[0]);
        if (!frame) fail("\"{}\" is no frame number", excerpt(cells[0]));
        scan = frames.contains(*frame) ? std::optional(frames.at(*frame)) : std::nullopt;
        key = cells[1] == "-1" ? "" : cells[1];
        cells.erase(cells.begin(), cells.begin() + 2);
    }
    if (cells.size() != 15 && cells.size() != 16)
        fail("it has {} values, and KITTI's rows have 15 to 18", cells.size());
    if (lowerCase(cells[0]) == "dontcare") return into.passOver("DontCare regions, which have no box,");
    std::vector<double> n;
    for (const std::string_view cell : std::span(cells).subspan(1)) {
        const auto number = parser.parse(cell);
        if (!number || !std::isfinite(*number)) fail("{}", NumberParser::complaint(cell));
        n.push_back(*number);
    }
    if (!scan) return into.passOver("boxes of scans that are not here");
    const Cuboid box{shiftBy({n[10], n[11] - n[7] / 2, n[12]}) * turnAbout(1, n[13]) * boxAxes,
                     {n[9], n[8], n[7]}};
    Attributes& attributes = into.add(key, std::string(cells[0]), *scan, toScan() * box).attributes;
    setValue(attributes, "truncated", *scan, n[0]);
    setValue(attributes, "occluded", *scan, n[1]);
    if (n.size() > 14) setValue(attributes, "score", *scan, n[14]);
}

/// KITTI spells its own classes with a capital, and has no room for a space.
std::string typeOf(std::string name) {
    std::ranges::replace_if(name, [](unsigned char letter) { return letter <= ' '; }, '_');
    for (const char* own :
         {"Car", "Van", "Truck", "Pedestrian", "Person_sitting", "Cyclist", "Tram", "Misc"}) {
        if (lowerCase(own) == lowerCase(name)) return own;
    }
    return name.empty() ? "Misc" : name;
}

std::string rowOf(const BoxTrack& track, std::uint32_t scan, const KittiRig& rig, BoxWriting& job) {
    const Cuboid box = rig.toCamera * track.boxes.at(scan);
    const Vec3 length = axisOf(box.pose, 0), floor = box.centre() + Vec3{0, box.size.z / 2, 0};
    if (const Vec3 up = axisOf(box.pose, 2); std::hypot(up.x, up.z) > 1e-3)
        job.notes.insert(
            "KITTI's boxes stand upright in the camera's frame, so their tilt against it is lost.");
    const double turn = std::atan2(-length.z, length.x);
    Box pixels;
    for (int corner = 0; corner < 8 && rig.toPixels; ++corner) {
        if (const Vec3 seen = *rig.toPixels * box.corner(corner); seen.z > 0.1)
            pixels.extend(Vec3{std::max(0.0, seen.x / seen.z), std::max(0.0, seen.y / seen.z), 0});
    }
    if (pixels.empty()) pixels = {{}, {}};
    const auto number = [&](const char* name) {
        const AttributeValue value = valueAt(track.attributes, name, scan);
        return std::holds_alternative<double>(value) ? std::get<double>(value)
               : value == AttributeValue(true)       ? 1.0
                                                     : 0.0;
    };
    return fmt::format(
        "{} {} {} {:.6f} {:.2f} {:.6f}{}\n", typeOf(track.className), number("truncated"),
        std::lround(number("occluded")),
        std::remainder(turn - std::atan2(floor.x, floor.z), 2 * std::numbers::pi),
        fmt::join(std::array{pixels.min.x, pixels.min.y, pixels.max.x, pixels.max.y}, " "),
        fmt::join(std::array{box.size.z, box.size.y, box.size.x, floor.x, floor.y, floor.z, turn}, " "),
        track.attributes.contains("score") ? fmt::format(" {}", number("score")) : "");
}

KittiRig rigFor(const Path& namesake, BoxWriting& job) {
    job.keepsOnlyAttributes({"truncated", "occluded", "score"});
    const Path file = calibrationFor({}, namesake, job.source);
    job.notes.insert(file.empty() ? "The source has no KITTI calibration, so the camera is taken to look "
                                    "along x, and the 2D boxes are empty."
                                  : "The 2D boxes are projections of the 3D ones, and are not cut at the "
                                    "image's right and lower edges.");
    return file.empty() ? KittiRig() : KittiRig::read(file);
}

/// A calibration that is there already is the data set's own, and has more in it.
void writeRig(const Path& name, const KittiRig& rig, BoxWriting& job) {
    if (!exists(job.out / name)) return job.write(name, rig.text());
    const Pose theirs = KittiRig::read(job.out / name).toCamera;
    if (!std::ranges::equal(theirs.rows, rig.toCamera.rows,
                            [](double a, double b) { return std::abs(a - b) < 1e-6; }))
        failIn(job.out / name,
               "is another calibration than that of these boxes; write them to another folder");
}

}  // namespace

void readKitti(const Path& path, TrackCollector& into) {
    std::map<std::uint64_t, std::uint32_t> frames;
    for (std::uint32_t scan = 0; scan < into.source.scans.size(); ++scan) frames[into.frameOf(scan)] = scan;
    for (const Path& file : is_directory(path) ? listFolder(path) : std::vector{path}) {
        if (extensionOf(file) != ".txt") continue;
        if (is_directory(path) && !into.scanOf(file)) {
            into.passOver("files of scans that are not here");
            continue;
        }
        const Path folder = absolute(file).parent_path();
        std::optional<Pose> known;
        const auto toScan = [&] {
            if (known) return *known;
            const Path root = folder.filename().string().starts_with("label") ? folder.parent_path() : folder;
            const Path calibration = calibrationFor(root, file, into.source);
            if (calibration.empty()) fail("KITTI's boxes need a calibration, in calib.txt or calib/");
            return known.emplace(inverseOf(KittiRig::read(calibration).toCamera));
        };
        LineReader lines(file);
        NumberParser parser;
        for (bool first = true; const auto line = lines.next();) {
            if (holdsNoData(line->text)) continue;
            const Cells cells = cellsOf(line->text, guessSeparator(line->text));
            if (first && 2 * countNumbers(cells) <= cells.size()) continue;
            first = false;
            try {
                readRow(cells, into.scanOf(file), frames, toScan, parser, into);
            } catch (const Error& error) {
                failIn(file, "line {}: {}", line->number, error.what());
            }
        }
    }
}

void writeKittiObjects(BoxWriting& job) {
    for (std::uint32_t scan = 0; scan < job.source.scans.size(); ++scan) {
        const Path name = Path(job.source.scans[scan].name).filename().replace_extension(".txt");
        const KittiRig rig = rigFor(name, job);
        std::string text;
        for (const BoxTrack& track : job.tracks) {
            if (track.boxes.contains(scan)) text += rowOf(track, scan, rig, job);
            if (track.boxes.size() > 1)
                job.notes.insert("KITTI's object labels have no track ids; kitti-tracking has.");
        }
        job.write("label_2" / name, text);
        writeRig("calib" / name, rig, job);
    }
}

void writeKittiTracks(BoxWriting& job) {
    const KittiRig rig = rigFor(job.source.scans[0].name, job);
    const TrackCollector frames(job.source);
    const std::vector<std::uint64_t> numbers = job.trackNumbers();
    std::string text;
    for (std::uint32_t scan = 0; scan < job.source.scans.size(); ++scan) {
        for (std::size_t place = 0; place < job.tracks.size(); ++place) {
            if (job.tracks[place].boxes.contains(scan))
                text += fmt::format("{} {} {}", frames.frameOf(scan), numbers[place],
                                    rowOf(job.tracks[place], scan, rig, job));
        }
    }
    job.write("label_02.txt", text);
    writeRig("calib.txt", rig, job);
}

}  // namespace stipple
