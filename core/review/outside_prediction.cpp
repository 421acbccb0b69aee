#include "core/review/outside_prediction.h"

#include <fstream>

#include "core/review/label_set.h"
#include "core/store/store.h"

namespace stipple {
namespace {

class PredictionFiles {
public:
    PredictionFiles(const Project& project, const Path& path, Progress& progress)
        : project_(project), ours_(project), theirs_(path, ours_, progress), slots_(project, theirs_) {
        const Path whole = (std::filesystem::absolute(path) / "").parent_path();
        for (const Path& folder : {whole.parent_path() / "confidences", whole / "confidences"}) {
            if (std::filesystem::is_directory(folder)) confidences_ = folder;
        }
        for (std::uint32_t scan = 0; hasConfidences() && scan < theirs_.scans().size(); ++scan) {
            std::error_code missing;
            const std::uint64_t records = project.info().scans[scan].records;
            if (theirs_.hasScan(scan) &&
                std::filesystem::file_size(fileOf(scan), missing) != records * sizeof(float))
                failIn(fileOf(scan), "it must hold {} confidences, each a 32-bit float", records);
        }
    }

    bool hasConfidences() const { return !confidences_.empty(); }
    const LabelSet& labels() const { return theirs_; }

    std::vector<Guess> guessesIn(NodeAccess& node) {
        const std::vector<Label> labels = slots_.of(node);
        std::vector<Guess> guesses(labels.size());
        for (std::size_t slot = 0; slot < labels.size(); ++slot) {
            const ClassId classId = classOf(labels[slot]);
            const bool foreign = std::ranges::count(theirs_.addedClasses(), classId, &ClassInfo::id) > 0;
            if (!foreign && !ours_.schema().isUnlabelled(classId)) guesses[slot] = {labels[slot], 1};
        }
        if (hasConfidences()) addConfidences(node, guesses);
        return guesses;
    }

private:
    Path fileOf(std::uint32_t scan) const {
        return confidences_ / Path(project_.info().scans[scan].name).stem().concat(".bin");
    }

    void addConfidences(NodeAccess& node, std::vector<Guess>& guesses) const {
        constexpr std::uint32_t blockRecords = 16384;
        const std::vector<std::uint32_t> indices = project_.store().reader().indices(node.id());
        std::vector<float> block(blockRecords);
        for (const ScanRun& run : node.labels().runs) {
            std::ifstream file(fileOf(run.scan), std::ios::binary);
            std::uint32_t first = 0;
            std::uint32_t end = 0;
            for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
                if (!guesses[slot]) continue;
                if (indices[slot] >= end) {
                    first = indices[slot];
                    end = first + std::min(blockRecords, project_.info().scans[run.scan].records - first);
                    file.seekg(static_cast<std::streamoff>(first * sizeof(float)));
                    if (!file.read(reinterpret_cast<char*>(block.data()),
                                   static_cast<std::streamsize>((end - first) * sizeof(float))))
                        failIn(fileOf(run.scan), "it cannot be read");
                }
                const float confidence = block[indices[slot] - first];
                if (!(confidence >= 0 && confidence <= 1.001F))
                    failIn(fileOf(run.scan), "a confidence is from 0 to 1, but that of record {} is {}",
                           indices[slot], confidence);
                guesses[slot].confidence = confidence;
            }
        }
    }

    const Project& project_;
    LabelSet ours_;
    LabelSet theirs_;
    SlotLabels slots_;
    Path confidences_;
};

}  // namespace

OutsidePrediction openPrediction(const Project& project, const Path& path, Progress& progress) {
    project.requireComplete();
    const auto files = std::make_shared<PredictionFiles>(project, path, progress);
    const auto prediction = std::make_shared<const Prediction>(Prediction{
        queryInPlay(project, {}).nodes, [files](NodeAccess& node) { return files->guessesIn(node); }});
    // One pass finds bad values now rather than while drawing, and the classes that the warnings are about.
    std::set<ClassId> occurring;
    std::mutex mutex;
    progress.begin("Reading the prediction", prediction->nodes.size());
    forEachNode(project, prediction->nodes, false, progress, [&](NodeAccess& node) {
        std::set<ClassId> own;
        for (const Guess& guess : prediction->guessesIn(node)) {
            if (guess) own.insert(classOf(guess.label));
        }
        const std::lock_guard lock(mutex);
        occurring.merge(own);
    });
    OutsidePrediction opened{prediction, files->hasConfidences(), files->labels().warnings(occurring)};
    for (const ClassInfo& added : files->labels().addedClasses())
        opened.warnings.push_back(fmt::format(
            "its class \"{}\" is left out; add that class to the project to take it", added.name));
    return opened;
}

}  // namespace stipple
