#include "core/io/formats/pdal.h"

#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"
#include "core/platform/files.h"
#include "core/platform/system.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

/// The folders of pdal's plug-ins and coordinate systems, as activating its conda environment would give
/// them. The bundle's copy is laid out in the same way.
std::vector<std::string> variablesFor(const Path& program, const Path& home) {
    std::vector<std::string> variables;
    const Path prefix = fs::canonical(program).parent_path().parent_path();
    if (exists(prefix / "conda-meta") || prefix.parent_path().filename() == "stipple") {
        for (const auto& [name, folder] :
             {std::pair("PDAL_DRIVER_PATH", "lib"), {"PROJ_DATA", "share/proj"}}) {
            if (!environmentValue(name))
                variables.push_back(fmt::format("{}={}", name, (prefix / folder).string()));
        }
    }
    if (!environmentValue("HOME")) variables.push_back("HOME=" + home.string());
    return variables;
}

std::string lastComplaint(const Path& log) {
    std::string complaint = "it stopped without a reason";
    LineReader lines(log);
    while (const auto line = lines.next()) {
        if (line->text.starts_with("PDAL: ")) return std::string(line->text.substr(6));
        if (!trimmed(line->text).empty()) complaint = line->text;
    }
    return complaint;
}

}  // namespace

std::optional<Path> findPdal() {
    if (const auto chosen = environmentValue("STIPPLE_PDAL")) return runnable(*chosen);
    // Where a package carries it, and where the scripts put it for build/PRESET/bin/NAME.
    for (const char* place : {"../libexec/stipple/pdal/bin/pdal", "../../pdal/bin/pdal"}) {
        if (auto found = runnable(programFolder() / place)) return found;
    }
    return findOnPath("pdal");
}

void runPdal(const Path& subject, std::vector<std::string> arguments, const Progress& progress) {
    const auto program = findPdal();
    if (!program) {
        failIn(subject,
               "this format needs the pdal program, which was not found. Run \"micromamba create -p FOLDER "
               "-c conda-forge libpdal-core "
               "libpdal-e57\", or the same with conda, and put FOLDER/bin on the PATH");
    }
    // pdal takes a # anywhere in a path for a place to put a number, so such folders go by an alias.
    std::vector<File> folders;
    for (std::string& argument : arguments) {
        const Path file = argument;
        if (!file.is_absolute() || file.parent_path().string().find('#') == std::string::npos) continue;
        const File& folder = folders.emplace_back(file.parent_path(), File::Mode::Read);
        argument = (aliasOf(folder) / file.filename()).string();
    }
    const ScratchFolder scratch;
    if (!runProgram(*program, std::move(arguments), variablesFor(*program, scratch.path()), scratch / "log",
                    progress))
        failIn(subject, "pdal cannot convert it, so it may be damaged: {}", lastComplaint(scratch / "log"));
}

}  // namespace stipple
