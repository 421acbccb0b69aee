#pragma once

#include <QObject>

#include "core/script/service.h"
#include "ui/session/session.h"

class QLocalSocket;

namespace stipple::ui {

/// One script that is connected to the window. Its requests take their turn among the user's edits, one at a
/// time. It belongs to its socket, which goes once the script has left.
class Client : public QObject {
public:
    /// `afterRequest` is called on the GUI thread, before the script gets its reply.
    Client(QLocalSocket& socket, Session& session, std::function<void()> afterRequest);

private:
    struct Worker;

    void readRequest();
    void run(Message request);
    void reply(const Message& message);

    QLocalSocket& socket_;
    Session& session_;
    std::function<void()> afterRequest_;
    /// Shared with the job that is running, which may outlive this.
    std::shared_ptr<Worker> worker_;
    bool busy_ = false;
};

}  // namespace stipple::ui
