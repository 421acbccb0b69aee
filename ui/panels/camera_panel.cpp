#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QToolButton>

#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/view/image_view.h"

namespace stipple::ui {

QWidget* makeCameraPanel(Session& session, Actions& actions, ToolBox& tools) {
    auto* names = new QComboBox;
    names->setObjectName("cameraNames");
    names->setFocusPolicy(Qt::NoFocus);
    QObject::connect(names, &QComboBox::textActivated, names, [&session](const QString& name) {
        session.change([&](SessionState& state) { state.cameraName = name.toStdString(); });
    });
    QLabel* scan = plainLabel({}, "imageName");
    const auto list = [names, scan, &session] {
        const Cameras& cameras = session.cameras();
        scan->setText(QString("Image %1").arg(cameras.scan()) +
                      (cameras.scanOnImage() == cameras.scan()
                           ? ""
                           : QString(", points of scan %1").arg(cameras.scanOnImage())));
        scan->setVisible(session.project()->info().scans.size() > 1);
        if (names->count() == 0) {
            for (const std::string& name : session.cameras().names())
                names->addItem(QString::fromStdString(name));
        }
        names->setCurrentText(QString::fromStdString(session.state().cameraName));
        names->setEnabled(names->count() > 1);
    };
    QObject::connect(&session.cameras(), &Cameras::changed, names, list);
    QObject::connect(&session, &Session::stateChanged, names, list);

    auto* bar = new QHBoxLayout;
    bar->setContentsMargins(6, 3, 6, 3);
    bar->setSpacing(4);
    bar->addWidget(names);
    bar->addWidget(actions.button("camera.earlier"));
    bar->addWidget(actions.button("camera.later"));
    bar->addWidget(scan);
    bar->addWidget(actions.button("camera.points", "Points"));
    bar->addStretch();
    for (const auto& [id, text] : {std::pair{"camera.look-through", "Look through"},
                                   {"camera.colour", "Colour points"},
                                   {"panel.camera", "Hide"}}) {
        QToolButton* button = actions.button(id, text);
        button->setProperty("textual", true);
        bar->addWidget(button);
    }
    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addLayout(bar);
    layout->addWidget(new ImageView(session, tools), 1);
    const auto follow = [&session, panel] { panel->setVisible(session.cameras().shown()); };
    QObject::connect(&session, &Session::stateChanged, panel, follow);
    QObject::connect(&session.cameras(), &Cameras::changed, panel, follow);
    panel->hide();
    return panel;
}

}  // namespace stipple::ui
