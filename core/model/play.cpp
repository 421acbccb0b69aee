#include "core/model/play.h"

#include <algorithm>

#include "core/base/error.h"

namespace stipple {
namespace {

template <typename Key>
void assign(std::map<Key, PointState>& states, Key key, PointState state) {
    if (state == PointState::Default) {
        states.erase(key);
    } else {
        states[key] = state;
    }
}

}  // namespace

void StateTable::set(const LabelMatch& target, PointState state) {
    if (target.instance) {
        assign(objects_, makeLabel(target.classId, *target.instance), state);
    } else {
        assign(classes_, target.classId, state);
    }
}

void StateTable::clear(PointState state) {
    const auto has = [state](const auto& entry) { return entry.second == state; };
    std::erase_if(classes_, has);
    std::erase_if(objects_, has);
    if (isolation_ && isolation_->rest == state) isolation_.reset();
}

PointState StateTable::of(Label label) const {
    const auto object = objects_.find(label);
    if (isolation_ && isolation_->object == label)
        return object == objects_.end() ? PointState::Default : object->second;
    return object == objects_.end() ? ofClass(classOf(label)) : outsideIsolation(object->second);
}

PointState StateTable::ofClass(ClassId classId) const {
    const auto found = classes_.find(classId);
    return outsideIsolation(found == classes_.end() ? PointState::Default : found->second);
}

PointState StateTable::outsideIsolation(PointState state) const {
    return isolation_ && state != PointState::Discard ? isolation_->rest : state;
}

bool StateTable::uses(PointState state) const {
    const auto has = [state](const auto& entry) { return entry.second == state; };
    return std::ranges::any_of(classes_, has) || std::ranges::any_of(objects_, has) ||
           (isolation_ && isolation_->rest == state);
}

std::uint32_t ScanWindow::countWithin(std::uint32_t low, std::uint32_t high) const {
    if (low > last || high < first) return 0;
    const auto countUpTo = [this](std::uint32_t scan) { return (scan - first) / stride + 1; };
    return countUpTo(std::min(high, last)) - (low > first ? countUpTo(low - 1) : 0);
}

std::array<Plane, 4> Section::sides() const {
    const Vec3 line = (to - from) - vertical * vertical.dot(to - from);
    if (!std::isnormal(line.norm())) fail("a cross-section needs two different ends");
    const Vec3 along = line * (1 / line.norm());
    const Vec3 across = cross(vertical, along);
    return {Plane{along, -along.dot(from)}, Plane{along * -1, along.dot(to)},
            Plane{across, width / 2 - across.dot(from)}, Plane{across * -1, width / 2 + across.dot(from)}};
}

std::optional<Box> Play::box() const {
    if (!slab) return clip;
    Box heights{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
    heights.min[slabAxis] = slab->low;
    heights.max[slabAxis] = slab->high;
    return clip ? clip->intersection(heights) : heights;
}

std::vector<Filter> Play::activeFilters(std::size_t scans) const {
    std::vector<Filter> filters;
    if (!window.covers(0, static_cast<std::uint32_t>(scans - 1))) filters.push_back(Filter::Window);
    if (clip) filters.push_back(Filter::Clip);
    if (slab) filters.push_back(Filter::Slab);
    if (range) filters.push_back(Filter::Range);
    if (section) filters.push_back(Filter::Section);
    if (states.uses(PointState::Discard)) filters.push_back(Filter::Discard);
    if (withoutGround || onlyGround) filters.push_back(Filter::Ground);
    if (aboveGround) filters.push_back(Filter::AboveGround);
    if (!fields.empty()) filters.push_back(Filter::Fields);
    return filters;
}

void Play::clear(Filter filter) {
    switch (filter) {
        case Filter::Window: window = {}; break;
        case Filter::Clip: clip.reset(); break;
        case Filter::Slab: slab.reset(); break;
        case Filter::Range: range.reset(); break;
        case Filter::Section: section.reset(); break;
        case Filter::Discard: states.clear(PointState::Discard); break;
        case Filter::Ground: withoutGround = onlyGround = false; break;
        case Filter::AboveGround: aboveGround.reset(); break;
        case Filter::Fields: fields.clear(); break;
    }
}

}  // namespace stipple
