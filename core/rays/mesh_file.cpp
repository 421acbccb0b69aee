#include "core/rays/mesh_file.h"

#include "core/base/process.h"
#include "core/io/output/output_file.h"
#include "core/io/text/line_reader.h"
#include "core/platform/system.h"

namespace stipple {
namespace {

template <typename Value>
std::vector<Value> readColumn(const Path& path) {
    const File file(path, File::Mode::Read);
    std::vector<Value> values(file.size() / sizeof(Value));
    file.read(0, std::as_writable_bytes(std::span(values)));
    return values;
}

/// The reader's last line is its reason, unless it crashed.
[[noreturn]] void failAsLogged(const Path& file, const Path& log) {
    std::string last;
    LineReader lines(log);
    while (const auto line = lines.next()) last = line->text;
    if (last.starts_with(file.string())) fail("{}", last);
    failIn(file, "VTK cannot read it as a mesh, so it may be damaged");
}

}  // namespace

Mesh readMesh(const Path& file, const Progress& progress) {
    const auto reader = runnable(programFolder() / "../libexec/stipple/read-mesh");
    if (!reader) failIn(file, "this Stipple cannot read meshes, as it came without its program read-mesh");
    const ScratchFolder scratch;
    if (!runProgram(*reader, {file.string(), scratch.path().string()}, {}, scratch / "log", progress))
        failAsLogged(file, scratch / "log");
    return {readColumn<Vec3>(scratch / "vertices"), readColumn<Mesh::Triangle>(scratch / "triangles")};
}

void handOverMesh(const Mesh& mesh, const Path& folder) {
    OutputFile(folder / "vertices").append(std::as_bytes(std::span(mesh.vertices)));
    OutputFile(folder / "triangles").append(std::as_bytes(std::span(mesh.triangles)));
}

}  // namespace stipple
