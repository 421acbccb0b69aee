#pragma once

#include "core/io/sequence/source_files.h"

namespace stipple {

/// Warns of flags that have no effect, of fields that look like labels and are passed over, and of guessed
/// classes. Where there is someone to ask, throws Ambiguous for the last two instead.
void raiseDoubts(const SourceFiles& files, const SourceOptions& given, SourceInfo& info);

/// Completes SourceInfo::account.
void giveAccount(const SourceFiles& files, SourceInfo& info);

}  // namespace stipple
