#include "app/desktop_entry.h"

#include <array>
#include <fstream>

#include "core/base/file.h"
#include "core/base/process.h"
#include "core/io/output/staged_output.h"
#include "core/platform/system.h"

namespace stipple {
namespace {

/// Each is in the same place under the program's share folder and under the user's.
constexpr std::array files{"applications/stipple.desktop", "mime/packages/stipple.xml",
                           "icons/hicolor/scalable/apps/stipple.svg"};

Path usersShare() {
    if (!onFreeDesktop())
        fail("only a Linux desktop has such entries; make a shortcut to stipple.exe instead");
    if (const Path chosen = environmentValue("XDG_DATA_HOME").value_or(""); !chosen.empty()) return chosen;
    const auto home = environmentValue("HOME");
    if (!home) fail("HOME is not set, so there is no desktop to add Stipple to");
    return Path(*home) / ".local/share";
}

/// A desktop entry undoes its own escapes first, and then those of a quoted argument.
std::string quotedForExec(const Path& program) {
    std::string text;
    for (const char letter : program.string()) {
        if (letter == '\n') failIn(program, "a desktop entry cannot name a path with a line break");
        if (letter == '"' || letter == '`' || letter == '$') text += R"(\\)";
        if (letter == '\\') text += R"(\\\)";
        if (letter == '%') text += '%';
        text += letter;
    }
    return '"' + text + '"';
}

std::string withOwnProgram(const Path& file) {
    std::ifstream lines(file);
    if (!lines) failWithErrno(file, "open");
    std::string text;
    for (std::string line; std::getline(lines, line);)
        text += (line.starts_with("Exec=") ? "Exec=" + quotedForExec(programFolder() / "stipple") + " %f"
                                           : line) +
                '\n';
    return text;
}

/// A desktop that keeps these caches has the programs too.
void updateCaches(const Path& share) {
    const ScratchFolder scratch;
    for (const auto& [name, folder] :
         {std::pair("update-mime-database", "mime"), {"update-desktop-database", "applications"}}) {
        if (const auto program = findOnPath(name))
            runProgram(*program, {(share / folder).string()}, {}, scratch / name, Progress());
    }
}

}  // namespace

void addDesktopEntry() {
    const Path share = usersShare();
    StagedOutput output;
    for (const char* file : files) {
        const std::string text = withOwnProgram(programFolder() / "../share" / file);
        create_directories((share / file).parent_path());
        File(output.stage(share / file), File::Mode::Create).write(0, std::as_bytes(std::span(text)));
    }
    output.commit();
    updateCaches(share);
    fmt::print("Stipple is in your application menu. If you move it, run this again.\n");
}

void removeDesktopEntry() {
    const Path share = usersShare();
    for (const char* file : files) remove(share / file);
    updateCaches(share);
}

}  // namespace stipple
