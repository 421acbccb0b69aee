#include "app/terminal.h"

#include <fmt/core.h>

#include <csignal>

#include "core/platform/system.h"

namespace stipple {
namespace {

std::atomic<Progress*> interruptible = nullptr;

void cancelOnSignal(int signal) {
    if (Progress* progress = interruptible) progress->cancel();
    std::signal(signal, SIG_DFL);
}

}  // namespace

TerminalProgress::TerminalProgress(Interrupt interrupt)
    : Progress([this](const std::string& stage, int percent) { show(stage, percent); }) {
    if (interrupt == Interrupt::Ends) return;
    interruptible = this;
    for (const int signal : {SIGINT, SIGTERM}) std::signal(signal, cancelOnSignal);
}

TerminalProgress::~TerminalProgress() {
    interruptible = nullptr;
    if (lineOpen_) std::fputs("\r\033[K", stderr);
}

void TerminalProgress::show(const std::string& stage, int percent) {
    if (percent == 0) {
        sinceStageBegan_ = {};
        tenthsShown_ = 0;
    }
    if (sinceStageBegan_.milliseconds() < 1000 && !lineOpen_) return;
    if (errorsGoToTerminal()) {
        lineOpen_ = percent < 100;
        fmt::print(stderr, "\r\033[K{}", lineOpen_ ? fmt::format("{} {}%", stage, percent) : "");
    } else if (percent / 10 > tenthsShown_) {
        tenthsShown_ = percent / 10;
        fmt::print(stderr, "{} {}%\n", stage, percent);
    }
}

void printForPerson(const std::vector<std::string>& lines) {
    if (!errorsGoToTerminal()) return;
    for (const std::string& line : lines) fmt::print(stderr, "{}\n", line);
}

void printNotes(const char* kind, const std::vector<std::string>& notes) {
    for (const std::string& note : notes) fmt::print(stderr, "stipple: {}: {}\n", kind, note);
}

}  // namespace stipple
