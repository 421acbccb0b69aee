#pragma once

#include "core/base/error.h"

namespace stipple {

/// The disk refused a write, and may take it later. Nothing has changed.
class WriteFailed : public Error {
public:
    using Error::Error;
};

/// A project's file does not hold what was written to it.
class Damaged : public Error {
public:
    Damaged(const Path& file, const std::string& cause)
        : Error(fmt::format("{}: {}; `stipple repair`, or Verify and repair in the File menu, mends that",
                            file.string(), cause)),
          fileLength_(file.string().size()),
          findingLength_(fileLength_ + 2 + cause.size()) {}

    Path file() const { return std::string(what(), fileLength_); }
    /// The message without its advice.
    std::string finding() const { return {what(), findingLength_}; }

private:
    std::size_t fileLength_;
    std::size_t findingLength_;
};

}  // namespace stipple
