#pragma once

#include "core/io/sequence/source_files.h"

namespace stipple {

class PoseEstimates;

/// A source whose scans are open already. Opening fills in the description while it reads through this.
class FileSource final : public Source {
public:
    FileSource(SourceFiles files, SourceInfo info) : files_(std::move(files)), info_(std::move(info)) {}

    const SourceInfo& info() const override { return info_; }
    SourceInfo& info() { return info_; }
    const SourceFiles* files() const override { return &files_; }
    SourceFiles* files() { return &files_; }

    void read(std::size_t scan, const RecordSink& sink) const override;
    bool seekable(std::size_t scan) const override;
    void readPart(std::size_t scan, std::uint32_t first, std::uint32_t count,
                  const RecordSink& sink) const override;
    void readField(std::size_t scan, const std::string& name, const FieldSink& sink) const override;
    double fieldAt(std::size_t scan, const std::string& name, std::uint32_t index) const override;
    bool labelled(std::size_t scan) const override;
    Precision precision(std::size_t scan) const override;
    Deskew deskew(std::size_t scan) const override;
    bool place(std::size_t scans, const Progress& progress) override;

    void placeLaterBy(std::shared_ptr<PoseEstimates> estimates) { estimates_ = std::move(estimates); }

    /// Drops every scan that is not among `scans`.
    void keepOnly(std::span<const std::size_t> scans);

private:
    SourceFiles files_;
    SourceInfo info_;
    std::shared_ptr<PoseEstimates> estimates_;
};

}  // namespace stipple
