#include <stdexcept>

#include "core/cameras/camera_rig.h"
#include "core/project/project_info.h"
#include "tests/fuzz/targets.h"

namespace stipple::test {
namespace {

void useBag(const Path& file) {
    Progress progress;
    const std::unique_ptr<Source> source = openSource(file, {.skipUnposed = true}, progress);
    for (std::size_t scan = 0; scan < source->info().scans.size(); ++scan) {
        std::vector<Record> all;
        source->read(scan,
                     [&](std::span<const Record> part) { all.insert(all.end(), part.begin(), part.end()); });
        if (all.size() != source->info().scans[scan].records)
            throw std::logic_error("records were miscounted");
        if (const Deskew deskew = source->deskew(scan)) deskew(all);
    }
    for (const Shot& shot : CameraRig(projectInfoFor(*source)).shots({}, "")) shot.picture();
}

/// The seeds are the stored bags of other writers.
std::function<FuzzCases(const Path&)> casesOf(std::vector<Path> names) {
    return [names = std::move(names)](const Path& folder) {
        FuzzCases cases;
        for (const Path& name : names) {
            const Path file = folder / name.filename();
            writeFile(file, readFile(checkoutFolder() / "tests/fixtures/bags" / name));
            cases.push_back(fileCase(file, [file] { useBag(file); }));
        }
        return cases;
    };
}

}  // namespace

FuzzTargets bagFuzzTargets() {
    return {{"ros1", casesOf({"rosbag-none.bag", "rosbags-livox.bag", "rosbags-bz2.bag", "rosbags-lz4.bag"})},
            {"mcap",
             casesOf({"mcap-unchunked.mcap", "mcap-zstd.mcap", "rosbags-mcap-livox/rosbags-mcap-livox.mcap",
                      "rosbags-mcap-message/rosbags-mcap-message.mcap"})},
            {"rosbag2", casesOf({"rosbags-sqlite/rosbags-sqlite.db3",
                                 "rosbags-sqlite-file/rosbags-sqlite-file.db3.zstd"})}};
}

}  // namespace stipple::test
