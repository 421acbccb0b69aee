#pragma once

#include <QImage>
#include <QObject>

#include "core/cameras/camera_rig.h"
#include "ui/session/jobs.h"

namespace stipple {
struct ProjectInfo;
}

namespace stipple::ui {

class Session;

/// The camera image on show, which goes with the current scan.
class Cameras : public QObject {
    Q_OBJECT

public:
    struct Image {
        Shot shot;
        QImage picture;
    };

    explicit Cameras(Session& session);

    /// Empty until the source has been looked at.
    std::vector<std::string> names() const;
    /// Whether the panel is wanted, as it is by default where there are images.
    bool shown() const;
    /// Null while the panel is not shown, and where there is none. absence() then says why.
    const std::shared_ptr<const Image>& image() const { return image_; }
    const QString& absence() const { return absence_; }
    void chooseNext();

    /// The scan whose image is wanted: the current one, unless the user has browsed on since it changed.
    std::uint32_t scan() const;
    /// Goes to the next image, or with -1 the one before. What is in play stays.
    void browse(int step);
    /// The scan whose points go on the image: the image's own if that is in play.
    std::uint32_t scanOnImage() const;

    /// The view stays at the camera as the images change, until the user moves it or toggles it back.
    void toggleLookingThrough();
    bool lookingThrough() const;

Q_SIGNALS:
    void changed();

private:
    void followPoses();
    void followState();
    void lookThroughImage();
    void show(std::shared_ptr<const Image> image, const QString& absence);

    Session& session_;
    LatestQuery query_;
    std::shared_ptr<const CameraRig> rig_;
    /// An import that estimates poses gives new ones as it goes.
    const ProjectInfo* rigFor_ = nullptr;
    bool findingRig_ = false;
    /// The scan and the camera that were last asked for.
    std::optional<std::pair<std::uint32_t, std::string>> asked_;
    std::shared_ptr<const Image> image_;
    QString absence_;
    /// The current scan when the user browsed, and the scan that they came to.
    std::optional<std::pair<std::uint32_t, std::uint32_t>> browsed_;
    Camera beforeLooking_;
    std::optional<Vec3> lookingFrom_;
};

}  // namespace stipple::ui
