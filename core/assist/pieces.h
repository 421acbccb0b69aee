#pragma once

#include <deque>
#include <functional>
#include <map>

#include "core/assist/footprint.h"
#include "core/assist/samples.h"
#include "core/spatial/neighbours.h"

namespace stipple {

/// The room that something takes. Heights are in metres above the ground.
struct Extent {
    Footprint footprint;
    double bottom = infinity;
    double top = -infinity;

    Extent joined(const Extent& other) const {
        return {footprint.joined(other.footprint), std::min(bottom, other.bottom), std::max(top, other.top)};
    }
};

/// Voxels that touch.
struct Piece {
    std::vector<int> voxels;
    Extent extent;
};

/// Cuts samples into pieces, each when it is first asked for. A scanner's beams lie further apart than its
/// firings, and things stand beside one another, not on top; so a vertical distance counts for half.
class Pieces {
public:
    /// There must be at least one sample. Voxels touch when they are `touching` apart or less.
    Pieces(std::span<const Sample> samples, double touching);

    std::size_t voxelCount() const { return heights_.size(); }
    int voxelOf(std::size_t sample) const { return voxels_.ofPoint[sample]; }
    std::size_t pointsIn(std::span<const int> voxels) const;
    int voxelNear(const Vec3& position);
    double distance(int voxel, const Vec3& position) const;
    double distance(int voxel, int other) const {
        return (voxels_.centres[voxel] - voxels_.centres[other]).norm();
    }

    /// The number of the piece that holds the voxel.
    int pieceAt(int voxel);
    const Piece& operator[](int number) const { return pieces_[number]; }
    /// Lowers the gap of each piece within `reach` to its distance from this one, passing over the voxels
    /// that are `taken`.
    void measureGaps(int number, double reach, const std::vector<bool>& taken, std::map<int, double>& gaps);

    /// Cuts a piece at its weakest places between the two lists of voxels, and gives the part with
    /// `unwanted`.
    std::vector<int> cutOff(const std::vector<int>& wanted, const std::vector<int>& unwanted);

    /// For a piece too large to be one thing: the voxels round the seed, up to the weakest link that leaves
    /// an extent that `fits` and is `shortest` long or more. Empty when there is no such link.
    std::vector<int> carveOut(int seed, const std::function<bool(const Extent&)>& fits, double shortest);

private:
    /// Whether most of the part lies along the cut, so that it is no thing of its own.
    bool heldFirmly(const std::vector<int>& part);

    double touching_;
    Voxels voxels_;
    Neighbours neighbours_;
    Neighbours::Found found_;
    std::vector<double> heights_;
    std::vector<int> points_;
    std::vector<int> pieceOf_;
    std::deque<Piece> pieces_;
};

}  // namespace stipple
