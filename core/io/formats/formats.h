#pragma once

#include <memory>

#include "core/io/table/cloud.h"

namespace stipple {

/// The name of the format that a file's extension stands for, such as "pcd", or nothing.
std::string formatOf(const Path& file);

bool isReadOnlyFormat(const std::string& format);

/// Reads the header and checks it against the file's size.
std::unique_ptr<Cloud> openCloud(const Path& file, const SourceOptions& options, const Progress& progress);

/// Throws Error unless every element is there in full, faces too.
void requireWholePly(const Path& file);

using CloudOpener = std::unique_ptr<Cloud>(const Path&, const SourceOptions&, const Progress&);
CloudOpener openBin, openPcd, openPly, openLas, openText, openScannerFile, openE57, openArrays;

/// Throws Ambiguous if the values of a .bin file speak against the width that its name or its folder implies.
void doubtBinWidth(const Path& path, int usual, const SourceOptions& options);

}  // namespace stipple
