#pragma once

#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/base/stopwatch.h"

namespace stipple {

/// Shows progress on standard error once work has taken a second: in place on a terminal, and else in steps
/// of a tenth.
class TerminalProgress : public Progress {
public:
    /// Until it goes, a first Ctrl+C cancels the work cleanly rather than ending the process.
    enum class Interrupt { Cancels, Ends };

    explicit TerminalProgress(Interrupt interrupt = Interrupt::Cancels);
    TerminalProgress(const TerminalProgress&) = delete;
    TerminalProgress& operator=(const TerminalProgress&) = delete;
    ~TerminalProgress();

private:
    void show(const std::string& stage, int percent);

    Stopwatch sinceStageBegan_;
    bool lineOpen_ = false;
    int tenthsShown_ = 0;
};

/// On standard error, if that is a terminal. A script gets nothing.
void printForPerson(const std::vector<std::string>& lines);
/// Each on a line of standard error, after the program's name and `kind`.
void printNotes(const char* kind, const std::vector<std::string>& notes);

}  // namespace stipple
