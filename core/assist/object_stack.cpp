#include "core/assist/object_stack.h"

#include "core/assist/body.h"
#include "core/base/error.h"
#include "core/columns/stage.h"
#include "core/select/point_query.h"
#include "core/select/screen_mask.h"

namespace stipple {

ObjectStack::ObjectStack(const Project& project, const Play& play, const FoundObject& object,
                         const Progress& progress)
    : offTrack_(object.points) {
    const Track& track = object.track;
    for (const Sample& sample :
         gather(project, querySelection(project, play, std::make_shared<const Selection>(object.points)),
                progress)) {
        if (track.empty()) bounds_.extend(sample.position);
        if (track.contains(sample.scan)) bounds_.extend(track.at(sample.scan).toOwn(sample.position));
    }
    if (bounds_.empty()) fail("none of the object is in play");
    const auto stage = stageOf(project);
    constexpr double surroundingsMetres = 1.5;
    const Box around = grown(bounds_, surroundingsMetres * stage->smallness());
    std::map<NodeId, Slots> members;
    for (const NodeId node : object.points.nodes()) members[node] = object.points.slotsIn(node);
    for (const Sample& sample : track.empty() ? gather(project, play, around, progress)
                                              : gatherAlong(project, play, track, around, progress)) {
        const bool member = std::ranges::binary_search(members[sample.node], sample.slot);
        // The road is left out, so that a lasso need not steer round it.
        if (!member && sample.height.ground) continue;
        samples_.push_back(sample);
        taken_.push_back(member);
    }
    offTrack_.combine(Selection::Combine::Subtract, selectionOf(samples_));
    for (Sample& sample : samples_) sample.position = stage->toWorld(sample.position);
    bounds_ = stage->toWorld(bounds_);
}

void ObjectStack::correct(const Camera& camera, const Outline& outline, bool add) {
    const Projection projection = projectionOf(camera);
    const ScreenMask mask(outline, camera.width, camera.height);
    const PixelRect& rect = mask.rect();
    for (std::size_t place = 0; place < samples_.size(); ++place) {
        if (projection.depth.at(samples_[place].position) <= 0) continue;
        const auto [x, y] = projection.pixelOf(samples_[place].position);
        if (x < rect.left || x >= rect.right || y < rect.top || y >= rect.bottom) continue;
        if (mask.pixels()[(static_cast<int>(y) - rect.top) * rect.width() + static_cast<int>(x) -
                          rect.left] != 0)
            taken_[place] = add;
    }
}

Selection ObjectStack::selection() const {
    Selection all = selectionOf(chosen(samples_, taken_));
    all.combine(Selection::Combine::Add, offTrack_);
    return all;
}

}  // namespace stipple
