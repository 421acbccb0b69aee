#pragma once

#include "core/base/progress.h"
#include "core/columns/column.h"
#include "core/io/colour_feed.h"
#include "core/model/play.h"

namespace stipple {

class CameraRig;
class Project;

/// The colours that points take from the camera images. A point takes that of the image nearest to it in time
/// that sees it, its own scan's if it can. They hold while the project stays open.
class PointColours {
public:
    /// The most scans between a point and its image.
    static constexpr std::uint32_t reach = 20;
    static constexpr std::uint64_t mostPoints = 130'000'000;

    /// Colours the points in play. Throws Error when no image is near them, or past mostPoints.
    PointColours(const Project& project, const CameraRig& rig, const Play& play, Progress& progress);

    /// How many points an image saw.
    std::uint64_t coloured() const { return coloured_; }
    /// As BaseColours takes it. It is kept in temporary files.
    const std::shared_ptr<const Column>& column() const { return column_; }

    /// The colours by scan and index, for an export.
    ColourFeed inRecordOrder(const Project& project) const;

private:
    std::shared_ptr<const Column> column_;
    std::uint64_t coloured_ = 0;
};

}  // namespace stipple
