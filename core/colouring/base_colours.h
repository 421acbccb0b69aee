#pragma once

#include "core/base/progress.h"
#include "core/colouring/colour_scale.h"
#include "core/columns/column.h"

namespace stipple {

enum class BaseSource : std::uint8_t { Intensity, Height, Colour, Scan };

/// A colouring that needs nothing but a node's geometry and scans, so that the back ends can work it out. A
/// value's colour is colours[clamp(floor((value - low) * perUnit), 0, 255)]. BaseSource::Colour uses the
/// point's own instead.
struct BaseRamp {
    BaseSource source = BaseSource::Intensity;
    double low = 0;
    double perUnit = 0;
    RampColours colours{};

    bool operator==(const BaseRamp&) const = default;
    double valueOf(const NodeGeometry& geometry, std::uint32_t slot, std::uint32_t scan) const;
    Rgb colourOf(const NodeGeometry& geometry, std::uint32_t slot, std::uint32_t scan) const;
};

/// What a picture's base colours mean.
struct Legend {
    /// What is really drawn, which differs from what was asked for where the cloud lacks that.
    std::string column;
    /// Absent for colours that are the points' own.
    std::optional<ColourScale> scale;
    /// Of the points in play. Empty where the scale does not depend on them.
    Spread spread;
};

/// A BaseColouring, worked out for a project.
class BaseColours {
public:
    /// `images`, if any, stands in for the cloud's own RGB. Throws Error for a column that does not exist.
    BaseColours(const Project& project, const BaseColouring& wanted, const ScanWindow& window,
                std::shared_ptr<const Column> images = nullptr);

    /// Where the values come from. Null when the geometry has them.
    const std::shared_ptr<const Column>& column() const { return column_; }
    /// All of the colouring if there is no column, and otherwise that of the points with no value.
    const BaseRamp& ramp() const { return ramp_; }
    const Legend& legend() const { return legend_; }

    /// Whether fit() is due before any colour is taken.
    bool needsSpread() const;
    void fit(const Spread& spread);
    /// To a sample of all the points in play, if it needs that. It reads the disk.
    void fitToPlay(const Project& project, const Play& play, const Progress& progress);

    /// In these three, `values` are the node's in column().
    double valueOf(const NodeGeometry& geometry, const ColumnValues* values, std::uint32_t slot,
                   std::uint32_t scan) const;
    Rgb colourOf(const NodeGeometry& geometry, const ColumnValues* values, std::uint32_t slot,
                 std::uint32_t scan) const;
    std::vector<Rgb> coloursOf(const NodeGeometry& geometry, const ColumnValues* values,
                               const NodeLabels& labels) const;

    /// Points that no image sees then take the cloud's intensity, where otherwise they are dark grey.
    void showUnseen() { showsUnseen_ = true; }

private:
    BaseColouring wanted_;
    std::shared_ptr<const Column> column_;
    BaseRamp ramp_;
    Legend legend_;
    std::optional<Interval> usualRange_;
    bool showsUnseen_ = false;
};

/// In a column of image colours, a point that no image sees is 0, and any other has a top byte above 0.
inline constexpr Rgb unseenColour = 0x3a3d44;

/// Whether a name is one that BaseColouring::column takes in this project.
bool isColouring(const Project& project, const std::string& name);
/// The name by which a filter takes the values that a colouring shows.
std::string fieldOfColouring(const Project& project, const std::string& name);
/// Whether the column has a range that suits it better than a fitted one does.
bool hasUsualRange(const Project& project, const std::string& name);

}  // namespace stipple
