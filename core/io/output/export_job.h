#pragma once

#include "core/io/export.h"
#include "core/io/output/label_supply.h"
#include "core/io/output/output_file.h"
#include "core/io/output/staged_output.h"
#include "core/io/schema_file.h"
#include "core/io/sequence/source_files.h"

namespace stipple {

/// What the parts of one export share.
class ExportJob {
public:
    ExportJob(const Source& source, LabelFeed& feed, const Schema& schema, const ExportOptions& chosen,
              Progress& reporter);

    const SourceInfo& info;
    const SourceFiles& files;
    const ExportOptions& options;
    Progress& progress;
    /// Empty unless the options ask for them.
    ColourFeed imageColours;
    StagedOutput output;
    std::vector<std::string> notes;
    /// The chosen scans.
    std::vector<std::uint32_t> scans;

    /// Starts reporting for work that reads every label `passes` times.
    void begin(unsigned passes);
    /// Fills `labels` as the project has them, and reports the progress.
    void read(PointId first, std::span<Label> labels);
    /// Applies the class map, and drops the instance where only classes are wanted.
    Label mapped(Label label) const;
    /// Both of those, for one scan.
    LabelSupply supplyFor(std::uint32_t scan);
    /// The schema of the mapped labels.
    const Schema& schema() const { return schema_; }
    /// Whether the source itself would take its classes from `file`.
    bool ownsClassFile(const Path& file) const;
    /// Allows `out` to take the place of `own`, a file of the source from which it differs only in labels.
    void relabels(const Path& own, const Path& out);
    /// Throws if anything else that is staged would replace a file of the source.
    void protectSource() const;

    /// Stages the file that `write` writes. With `compress`, that is LAS, and is staged as LAZ.
    void writeFile(const Path& file, bool compress, const std::function<void(OutputFile&)>& write);
    /// Adds a note, unless it has been made.
    void note(std::string text);

private:
    LabelFeed& feed_;
    std::optional<ClassMap> map_;
    Schema schema_;
    std::set<Path> relabelled_;
};

}  // namespace stipple
