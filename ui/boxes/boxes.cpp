#include "ui/boxes/boxes.h"

#include "ui/kit/feel.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/view/overlays.h"

namespace stipple::ui {
namespace {

/// More would hide the points, and slow each frame. The largest on the screen are shown.
constexpr std::size_t mostPainted = 60;
/// In logical pixels.
constexpr double leastPaintedSize = 6;
constexpr double handleReach = 8;

/// About its length in pixels, or 0 if it is off the screen.
double sizeOnScreen(const Cuboid& box, const Projection& projection) {
    const double radius = box.size.norm() / 2, depth = projection.depth.at(box.centre());
    if (depth < radius) return depth > -radius ? infinity : 0;
    const double reach = radius * projection.scale / projection.w.at(box.centre());
    const Pixel middle = projection.pixelOf(box.centre());
    const bool off = std::abs(middle.x - projection.width / 2.0) > projection.width / 2.0 + 2 * reach ||
                     std::abs(middle.y - projection.height / 2.0) > projection.height / 2.0 + 2 * reach;
    return off ? 0 : 2 * reach;
}

}  // namespace

Boxes::Boxes(Session& session, QObject& parent)
    : QObject(&parent), session_(session), query_(session.jobs()) {
    connect(&session, &Session::projectChanged, this, &Boxes::reload);
    reload();
}

void Boxes::reload() {
    std::vector<ObjectTable::Record> objects;
    const auto table = session_.project()->snapshot().objects;
    for (const auto& [id, object] : table->records()) {
        if (object->label != 0 && (!object->keyBoxes.empty() || !object->fitted.empty()))
            objects.push_back(object);
    }
    if (objects.empty() && reloads_ == 0) return;
    query_.run([this, objects, number = ++reloads_, project = session_.project()](Progress& progress) {
        return [this, objects, number, tracks = project->derived<ObjectBoxes>().of(objects, progress)] {
            const auto before = std::exchange(tracks_, {});
            for (std::size_t place = 0; place < objects.size(); ++place) {
                if (!tracks[place]->empty()) tracks_[objects[place]->label] = tracks[place];
            }
            if (number == reloads_ && unsaved_ == 0 && !drag_) held_.reset();
            // An object that was only its boxes is gone with them, and its number is free again.
            if (const auto object = session_.state().object();
                object && before.contains(*object) && !tracks_.contains(*object) &&
                session_.project()->counts()->total().pointsOf(*object) == 0) {
                session_.change([&](SessionState& state) {
                    state.select({});
                    state.aimAt(makeLabel(classOf(state.rule.target)));
                });
            }
            Q_EMIT changed();
        };
    });
}

ObjectBoxes::Track Boxes::trackOf(Label object) const {
    const auto found = tracks_.find(object);
    return found == tracks_.end() ? nullptr : found->second;
}

std::optional<ShownBox> Boxes::nearestOf(Label object, const BoxesByScan& track, const ScanWindow& window,
                                         std::uint32_t scan) const {
    const auto found = nearestBox(track, isDrive(session_) ? window : ScanWindow(), scan);
    if (found == track.end()) return std::nullopt;
    if (held_ && held_->object == object && held_->scan == found->first) return held_;
    return ShownBox{found->second, object, found->first};
}

std::vector<ShownBox> Boxes::nearest(const ScanWindow& window, std::uint32_t scan) const {
    std::vector<ShownBox> boxes;
    const StateTable& states = session_.state().workspace.play.states;
    for (const auto& [object, track] : tracks_) {
        if (states.of(object) == PointState::Discard) continue;
        if (const auto box = nearestOf(object, *track, window, scan)) boxes.push_back(*box);
    }
    return boxes;
}

std::vector<ShownBox> Boxes::inPlay() const {
    return nearest(session_.state().scans.window(), session_.state().scans.current());
}

std::optional<ShownBox> Boxes::inHand() const {
    const SessionState& state = session_.state();
    const auto track = trackOf(state.object().value_or(0));
    return track ? nearestOf(*state.object(), *track, state.scans.window(), state.scans.current())
                 : std::nullopt;
}

bool Boxes::grip(const Projection& projection, const Pixel& pixel) {
    const auto box = inHand();
    const double reach = handleReach * session_.state().workspace.display.pixelRatio;
    const auto found = box ? gripAt(box->box, projection, pixel, reach) : std::nullopt;
    if (found) drag_ = Drag{*box, *found, projection};
    return found.has_value();
}

void Boxes::drag(const Pixel& to) {
    if (!drag_) return;
    drag_->moved |= distanceBetween(to, drag_->grip.pixel) > clickSlack;
    if (!drag_->moved) return;
    held_ = drag_->start;
    held_->box = dragged(drag_->start.box, drag_->grip, drag_->projection, to);
    Q_EMIT changed();
}

void Boxes::release() {
    if (const auto ended = std::exchange(drag_, std::nullopt); ended && ended->moved) set("Box", *held_);
}

bool Boxes::abandon() {
    if (!drag_) return false;
    held_ = std::exchange(drag_, std::nullopt)->start;
    reload();
    return true;
}

void Boxes::set(const QString& title, const ShownBox& box) {
    held_ = box;
    held_->origin = ObjectBox::Origin::Set;
    ++unsaved_;
    session_.edits().run(title, command::SetBox{box.object, box.scan, box.box});
    // It follows the edit whether or not that fails.
    session_.jobs().run(
        Lane::Edits, {}, [](Progress&) { return Jobs::Reply(); },
        [this] {
            --unsaved_;
            reload();
        });
    Q_EMIT changed();
}

void Boxes::paint(QPainter& painter, const Projection& projection, const std::vector<ShownBox>& boxes,
                  bool handles) const {
    const SessionState& state = session_.state();
    const Label own = state.object().value_or(0);
    std::vector<std::pair<double, const ShownBox*>> seen;
    for (const ShownBox& box : boxes) {
        const double size = box.object == own ? infinity : sizeOnScreen(box.box, projection);
        if (size >= leastPaintedSize * state.workspace.display.pixelRatio) seen.emplace_back(size, &box);
    }
    if (seen.empty()) return;
    std::ranges::sort(seen, std::greater());
    seen.resize(std::min(seen.size(), mostPainted));
    const Schema schema = session_.shownSchema();
    for (const auto& [size, box] : seen) {
        const bool isOwn = box->object == own;
        const QColor colour =
            isOwn ? Qt::white : QColor(schema.describe(classOf(box->object)).colour).lighter(130);
        paintEdges(painter, projectBox(box->box, projection), colour, isOwn ? 2 : 1);
        if (!isOwn || !handles) continue;
        for (const BoxGrip& handle : handlesOf(box->box, projection))
            paintHandle(
                painter, handle.pixel, 5,
                handle.kind == BoxGrip::Kind::Turn ? QColor(Qt::yellow) : axisColours[handle.face.axis]);
    }
}

}  // namespace stipple::ui
