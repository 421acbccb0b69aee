#include "ui/session/cameras.h"

#include "core/view/navigation.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

QString noImageText(std::uint32_t scan, const std::vector<std::uint32_t>& pictured) {
    const auto distance = [scan](std::uint32_t other) { return std::abs(std::int64_t{other} - scan); };
    return QString("Scan %1 has no image. The nearest that has one is scan %2.")
        .arg(scan)
        .arg(std::ranges::min(pictured, {}, distance));
}

}  // namespace

Cameras::Cameras(Session& session) : session_(session), query_(session.jobs()) {
    connect(&session, &Session::stateChanged, this, &Cameras::followState);
    connect(&session, &Session::cloudChanged, this, &Cameras::followPoses);
    followPoses();
}

void Cameras::followPoses() {
    const ProjectInfo* info = &session_.project()->info();
    if (std::exchange(rigFor_, info) == info) return;
    findingRig_ = true;
    query_.run([this, project = session_.project(), info](Progress&) -> Jobs::Reply {
        try {
            return [this, rig = std::make_shared<const CameraRig>(*info)] {
                rig_ = rig;
                findingRig_ = false;
                asked_.reset();
                show(nullptr, rig->names().empty() ? "There are no camera images beside these scans." : "");
                followState();
            };
        } catch (const std::exception& error) {
            return [this, cause = QString(error.what())] { show(nullptr, cause); };
        }
    });
}

std::vector<std::string> Cameras::names() const {
    return rig_ ? rig_->names() : std::vector<std::string>();
}

bool Cameras::shown() const {
    return session_.state().showCamera.value_or(rig_ && !rig_->names().empty());
}

void Cameras::chooseNext() {
    const std::vector<std::string> all = names();
    if (all.empty()) return;
    const auto place = std::ranges::find(all, asked_ ? asked_->second : all[0]) - all.begin();
    session_.change([&](SessionState& state) { state.cameraName = all[(place + 1) % all.size()]; });
}

std::uint32_t Cameras::scan() const {
    return browsed_ ? browsed_->second : session_.state().scans.current();
}

void Cameras::browse(int step) {
    if (!asked_) return;
    const std::vector<std::uint32_t> pictured = rig_->scansOf(asked_->second);
    const auto place = step > 0 ? std::ranges::upper_bound(pictured, scan()) - pictured.begin()
                                : std::ranges::lower_bound(pictured, scan()) - pictured.begin() - 1;
    if (place < 0 || place >= std::ssize(pictured)) {
        Q_EMIT session_.noted(step > 0 ? "There is no later image" : "There is no earlier image");
        return;
    }
    browsed_ = {session_.state().scans.current(), pictured[place]};
    followState();
}

std::uint32_t Cameras::scanOnImage() const {
    const ScanWindow& window = session_.state().workspace.play.window;
    if (window.contains(scan())) return scan();
    const std::uint32_t nearest = std::clamp(scan(), window.first, window.last);
    return nearest - (nearest - window.first) % window.stride;
}

bool Cameras::lookingThrough() const {
    return lookingFrom_ == session_.camera().eye;
}

void Cameras::toggleLookingThrough() {
    if (lookingThrough()) {
        lookingFrom_.reset();
        beforeLooking_.width = session_.camera().width;
        beforeLooking_.height = session_.camera().height;
        session_.moveCamera(beforeLooking_);
    } else if (image_) {
        beforeLooking_ = session_.camera();
        lookThroughImage();
    } else {
        Q_EMIT session_.noted(shown() ? absence_ : "The camera panel is not shown");
    }
}

void Cameras::lookThroughImage() {
    lookingFrom_ = image_->shot.camera.eye;
    session_.moveCamera(lookThrough(session_.camera(), image_->shot.camera));
}

void Cameras::followState() {
    if (browsed_ && browsed_->first != session_.state().scans.current()) browsed_.reset();
    const std::vector<std::string> all = names();
    if (all.empty() || findingRig_) return;
    const SessionState& state = session_.state();
    const std::string name = std::ranges::count(all, state.cameraName) > 0 ? state.cameraName : all[0];
    const auto wanted = shown() ? std::optional(std::pair(scan(), name)) : std::nullopt;
    if (std::exchange(asked_, wanted) == wanted) return;
    const std::vector<std::uint32_t> pictured = rig_->scansOf(name);
    if (!wanted || !std::ranges::binary_search(pictured, wanted->first)) {
        query_.drop();
        show(nullptr, noImageText(scan(), pictured));
        return;
    }
    query_.run([this, rig = rig_, scan = wanted->first, name](Progress&) -> Jobs::Reply {
        try {
            const Shot shot = rig->shot(scan, name);
            const Picture picture = shot.picture();
            const QImage view(reinterpret_cast<const uchar*>(picture.pixels.data()), picture.width,
                              picture.height, QImage::Format_RGB32);
            return
                [this, image = std::make_shared<const Image>(Image{shot, view.copy()})] { show(image, {}); };
        } catch (const Error& error) {
            return [this, cause = QString(error.what())] { show(nullptr, cause); };
        }
    });
}

void Cameras::show(std::shared_ptr<const Image> image, const QString& absence) {
    image_ = std::move(image);
    absence_ = absence;
    if (image_ && lookingThrough()) lookThroughImage();
    Q_EMIT changed();
}

}  // namespace stipple::ui
