#include "ui/remote/remote_feature.h"

#include <QtNetwork/QLocalServer>
#include <QtNetwork/QLocalSocket>

#include "core/base/log.h"
#include "core/colouring/likeness.h"
#include "core/columns/written_fields.h"
#include "core/platform/system.h"
#include "core/review/written_prediction.h"
#include "ui/learn/predictor.h"
#include "ui/remote/client.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// Listens for scripts, and keeps the view in step with the fields that they write.
class Remote : public QLocalServer {
public:
    explicit Remote(Workbench& workbench)
        : QLocalServer(&workbench),
          session_(workbench.session()),
          predictor_(*workbench.findChild<Predictor*>()),
          fields_(session_.project()->derived<WrittenFields>()),
          known_(versions()),
          listing_(session_.jobs()) {
        workbench.bind("learn.show-proposals",
                       {[this] { showProposals(); }, {}, [this] { return known_.contains(proposalField); }});
        if (known_.contains(proposalField)) showProposals();
        if (session_.project()->writable()) start();
    }

private:
    using Versions = std::map<std::string, std::uint64_t>;

    /// The window works without scripts, so a failure only goes to the log.
    void start() try {
        const QString address = QString::fromStdString(windowAddressOf(session_.project()->folder()));
        // This process has the project's lock, so whatever is there was left by a crash.
        removeServer(address);
        setSocketOptions(UserAccessOption);
        if (!listen(address)) fail("scripts cannot reach the window: {}", errorString().toStdString());
        connect(this, &QLocalServer::newConnection, this, [this] {
            while (QLocalSocket* socket = nextPendingConnection())
                new Client(*socket, session_, [this] { followFields(); });
        });
    } catch (const Error& error) {
        logFailure(error.what());
    }

    Versions versions() const {
        Versions versions;
        for (const std::string& name : fields_.names()) versions[name] = fields_.versionOf(name);
        return versions;
    }

    void followFields() {
        const Versions before = std::exchange(known_, versions());
        if (before == known_) return;
        if (known_.size() < before.size()) {
            session_.change([&](SessionState& state) {
                dropMissingColumns(*session_.project(), state.workspace.play, state.workspace.display.base);
            });
        }
        const auto changed = [&](const char* name) {
            return fields_.versionOf(name) != (before.contains(name) ? before.at(name) : 0);
        };
        const bool onShow = predictor_.prediction() && predictor_.prediction() == shown_.lock();
        if (onShow && !known_.contains(proposalField)) {
            predictor_.stop();
        } else if (predictor_.learning() && changed(proposalField)) {
            Q_EMIT session_.noted("A script's proposals are waiting in the Assists menu");
        } else if (changed(proposalField) || (onShow && changed(column::confidence))) {
            showProposals();
        }
        Q_EMIT session_.cloudChanged();
    }

    void showProposals() {
        listing_.run([this, project = session_.project()](Progress&) {
            return [this, prediction = writtenPrediction(*project)] {
                if (!prediction || !known_.contains(proposalField)) return;
                shown_ = prediction;
                predictor_.offer(prediction, "A script's proposals");
            };
        });
    }

    Session& session_;
    Predictor& predictor_;
    WrittenFields& fields_;
    Versions known_;
    std::weak_ptr<const Prediction> shown_;
    LatestQuery listing_;
};

}  // namespace

Feature remoteFeature() {
    return {{{"Assists", {{"learn.show-proposals", "Show a script's proposals"}}}},
            [](Workbench& workbench) { new Remote(workbench); }};
}

}  // namespace stipple::ui
