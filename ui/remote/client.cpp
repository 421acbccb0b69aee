#include "ui/remote/client.h"

#include <QPointer>
#include <QtNetwork/QLocalSocket>

#include "ui/session/camera_moves.h"

namespace stipple::ui {

/// A service has one Progress for all of its requests, so this passes it on to each one's job.
struct Client::Worker {
    explicit Worker(Session& session)
        : project(session.project()),
          service(*project, progress,
                  {[&session] { Q_EMIT session.cloudChanged(); },
                   [&session](const Box& box) {
                       QMetaObject::invokeMethod(&session, [&session, box] { flyTo(session, box); });
                   }}) {}

    void passOn(const std::string& stage, int percent) {
        if (percent == 0) job->begin(stage, 100);
        job->advance(std::max(0, percent - std::exchange(percentPassed, percent)));
    }

    std::shared_ptr<Project> project;
    Progress* job = nullptr;
    int percentPassed = 0;
    Progress progress{[this](const std::string& stage, int percent) { passOn(stage, percent); }};
    Service service;
};

Client::Client(QLocalSocket& socket, Session& session, std::function<void()> afterRequest)
    : QObject(&socket),
      socket_(socket),
      session_(session),
      afterRequest_(std::move(afterRequest)),
      worker_(std::make_shared<Worker>(session)) {
    connect(&socket, &QLocalSocket::readyRead, this, &Client::readRequest);
    connect(&socket, &QLocalSocket::disconnected, &socket, &QObject::deleteLater);
    readRequest();
}

void Client::readRequest() {
    MessageSizes sizes;
    constexpr qint64 sizesBytes = sizeof sizes;
    if (busy_ || socket_.peek(reinterpret_cast<char*>(&sizes), sizesBytes) < sizesBytes) return;
    if (sizes.text == 0 || !worker_->service.takes(sizes)) return socket_.abort();
    const auto textSize = static_cast<qint64>(sizes.text), bytesSize = static_cast<qint64>(sizes.bytes);
    if (socket_.bytesAvailable() < sizesBytes + textSize + bytesSize) return;

    Message request{std::string(sizes.text, ' '), std::vector<std::byte>(sizes.bytes)};
    socket_.skip(sizesBytes);
    socket_.read(request.text.data(), textSize);
    socket_.read(reinterpret_cast<char*>(request.bytes.data()), bytesSize);
    run(std::move(request));
}

void Client::run(Message request) {
    busy_ = true;
    const auto answer = std::make_shared<Message>(R"({"ok":false,"error":"cancelled"})");
    const auto work = [worker = worker_, request = std::make_shared<const Message>(std::move(request)),
                       answer, &session = session_,
                       locked = session_.state().workspace.locked](Progress& job) {
        const HistoryPosition before = worker->project->history();
        const auto countsBefore = worker->project->counts();
        worker->job = &job;
        *answer = worker->service.answer(*request, locked);
        const HistoryPosition after = worker->project->history();
        const bool stepped = after.done != before.done || worker->project->counts() != countsBefore;
        return [&session, stepped] {
            if (!stepped) return;
            Q_EMIT session.projectChanged();
            Q_EMIT session.cloudChanged();
            Q_EMIT session.noted("A script changed the project");
        };
    };
    session_.jobs().run(Lane::Edits, "Script", work, [self = QPointer(this), answer, after = afterRequest_] {
        after();
        if (self) self->reply(*answer);
    });
}

void Client::reply(const Message& message) {
    const MessageSizes sizes = message.sizes();
    for (const auto part : {std::as_bytes(std::span(&sizes, 1)), std::as_bytes(std::span(message.text)),
                            std::span(message.bytes)}) {
        if (!part.empty())
            socket_.write(reinterpret_cast<const char*>(part.data()), static_cast<qint64>(part.size()));
    }
    busy_ = false;
    readRequest();
}

}  // namespace stipple::ui
