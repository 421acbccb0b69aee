// The program behind readMesh(). Usage: read-mesh FILE FOLDER
#include <fmt/os.h>
#include <vtkCellArray.h>
#include <vtkCommand.h>
#include <vtkIdList.h>
#include <vtkOBJReader.h>
#include <vtkPLYReader.h>
#include <vtkPolyData.h>
#include <vtkPolygon.h>
#include <vtkSTLReader.h>

#include "core/io/formats/formats.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"
#include "core/platform/system.h"
#include "core/rays/mesh_file.h"

namespace stipple {
namespace {

constexpr std::uint64_t largestFile = 1 << 30;

// VTK 9.1 keeps vertices as floats, which step by half a metre at survey coordinates. So it is trusted with
// the faces, and the vertices are read again.

Vec3 vertexIn(const Cells& cells) {
    const auto number = [&](std::size_t cell) {
        return cell < cells.size() ? parseNumber(cells[cell]).value_or(NAN) : NAN;
    };
    return {number(1), number(2), number(3)};
}

std::vector<Vec3> plyVertices(const Path& file) {
    std::vector<Vec3> vertices;
    openPly(file, {.labelField = "none", .instanceField = "none"}, Progress())
        ->read(0, [&](std::span<Record> records, const Block&) {
            for (const Record& record : records) vertices.push_back(record.position);
        });
    return vertices;
}

/// None for a binary file.
std::vector<Vec3> stlVertices(const Path& file) {
    const File opened(file, File::Mode::Read);
    std::vector<Vec3> vertices;
    if (readBytes(opened, 0, std::min<std::uint64_t>(opened.size(), 256)).find('\0') != std::string::npos)
        return vertices;
    LineReader lines(file);
    while (const auto line = lines.next()) {
        const Cells cells = cellsOf(line->text);
        if (!cells.empty() && lowerCase(cells[0]) == "vertex") vertices.push_back(vertexIn(cells));
    }
    return vertices;
}

/// Keeps the last line of a reader's first error, which is its cause.
struct Complaint {
    void note(vtkObject*, unsigned long, void* message) {
        std::string_view text = static_cast<const char*>(message);
        text = text.substr(0, text.find_last_not_of("\n ") + 1);
        if (const std::size_t start = text.rfind("): "); start != text.npos) text.remove_prefix(start + 3);
        if (cause.empty()) cause = text;
    }

    std::string cause;
};

vtkSmartPointer<vtkPolyData> readWith(vtkAbstractPolyDataReader& reader, const Path& file,
                                      const Path& copy = {}) {
    Complaint complaint;
    reader.AddObserver(vtkCommand::ErrorEvent, &complaint, &Complaint::note);
    reader.SetFileName((copy.empty() ? file : copy).string().c_str());
    reader.Update();
    if (!complaint.cause.empty()) failIn(file, "VTK cannot read it as a mesh: {}", excerpt(complaint.cause));
    return reader.GetOutput();
}

/// VTK gets a copy with only vertices and faces. Given normals, it drops each face that has none, and given
/// materials, it keeps all texture coordinates once for each.
vtkSmartPointer<vtkPolyData> readObj(const Path& file, const Path& scratch, std::vector<Vec3>& vertices) {
    auto copy = fmt::output_file((scratch / "copy.obj").string());
    LineReader lines(file);
    bool continued = false;
    while (const auto line = lines.next()) {
        const Cells cells = cellsOf(line->text.substr(0, line->text.find('#')));
        const bool face = !cells.empty() && (continued || cells[0] == "f");
        continued = face && cells.back() == "\\";
        if (face) {
            for (const std::string_view cell : cells)
                copy.print("{}{}", cell.substr(0, cell.find('/')), cell == "\\" ? "" : " ");
        } else if (!cells.empty() && cells[0] == "v") {
            if (vertices.size() == 3 * mostTriangles)
                failIn(file, "it has more than {} vertices", vertices.size());
            vertices.push_back(vertexIn(cells));
            copy.print("v 0 0 0");
        }
        copy.print("\n");
    }
    copy.close();
    return readWith(*vtkNew<vtkOBJReader>(), file, scratch / "copy.obj");
}

/// The faces, and in `vertices` their corners where those are more exact than VTK's.
vtkSmartPointer<vtkPolyData> readFaces(const Path& file, const Path& scratch, std::vector<Vec3>& vertices) {
    const std::string extension = extensionOf(file);
    if (File(file, File::Mode::Read).size() > largestFile) failIn(file, "a mesh file may have at most 1 GB");
    if (extension == ".obj") return readObj(file, scratch, vertices);
    if (extension == ".stl") {
        vertices = stlVertices(file);
        vtkNew<vtkSTLReader> reader;
        reader->MergingOff();
        return readWith(*reader, file);
    }
    if (extension != ".ply") failIn(file, "a mesh must be an .obj, .stl or .ply file");
    // VTK would make faces of whatever is in its memory.
    requireWholePly(file);
    vertices = plyVertices(file);
    vtkNew<vtkPLYReader> reader;
    reader->SetDuplicatePointsForFaceTexture(false);
    return readWith(*reader, file);
}

/// A fan, unless the face is concave and VTK can cut its ears. Even then a fan has the same inside.
void addFace(std::span<const vtkIdType> corners, Mesh& mesh) {
    constexpr std::size_t mostCornersToCut = 1000;
    const auto add = [&](vtkIdType a, vtkIdType b, vtkIdType c) {
        mesh.triangles.push_back({static_cast<std::uint32_t>(corners[a]),
                                  static_cast<std::uint32_t>(corners[b]),
                                  static_cast<std::uint32_t>(corners[c])});
    };
    if (corners.size() > 3 && corners.size() <= mostCornersToCut) {
        static const vtkNew<vtkPolygon> polygon;
        static const vtkNew<vtkIdList> cut;
        polygon->Points->SetNumberOfPoints(corners.size());
        polygon->PointIds->SetNumberOfIds(corners.size());
        for (vtkIdType corner = 0; corner < std::ssize(corners); ++corner) {
            const Vec3 local = mesh.vertices[corners[corner]] - mesh.vertices[corners[0]];
            polygon->Points->SetPoint(corner, local.x, local.y, local.z);
            polygon->PointIds->SetId(corner, corner);
        }
        if (!vtkPolygon::IsConvex(polygon->Points) && polygon->EarCutTriangulation(cut) != 0 &&
            cut->GetNumberOfIds() == 3 * (std::ssize(corners) - 2)) {
            for (vtkIdType id = 0; id < cut->GetNumberOfIds(); id += 3)
                add(cut->GetId(id), cut->GetId(id + 1), cut->GetId(id + 2));
            return;
        }
    }
    for (vtkIdType corner = 2; corner < std::ssize(corners); ++corner) add(0, corner - 1, corner);
}

Mesh readThroughVtk(const Path& file, const Path& scratch) {
    Mesh mesh;
    const vtkSmartPointer<vtkPolyData> data = readFaces(file, scratch, mesh.vertices);
    if (std::ssize(mesh.vertices) != data->GetNumberOfPoints()) {
        mesh.vertices.clear();
        for (vtkIdType id = 0; id < data->GetNumberOfPoints(); ++id) {
            const double* point = data->GetPoint(id);
            mesh.vertices.push_back({point[0], point[1], point[2]});
        }
    }
    vtkIdType count = 0;
    const vtkIdType* ids = nullptr;
    for (data->GetPolys()->InitTraversal(); data->GetPolys()->GetNextCell(count, ids) != 0;) {
        for (const vtkIdType id : std::span(ids, count)) {
            if (id < 0 || id >= std::ssize(mesh.vertices))
                failIn(file, "a face names a vertex that is missing");
            if (!mesh.vertices[id].finite()) failIn(file, "a vertex is not three finite numbers");
        }
        addFace(std::span(ids, count), mesh);
        if (mesh.triangles.size() > mostTriangles)
            failIn(file, "it has more than {} triangles", mostTriangles);
    }
    mesh = welded(std::move(mesh));
    if (mesh.triangles.empty()) failIn(file, "it has no faces, so it is no mesh");
    return mesh;
}

}  // namespace
}  // namespace stipple

int main(int argc, char** argv) try {
    if (argc != 3) stipple::fail("stipple runs this program itself");
    stipple::endWithParent();
    stipple::handOverMesh(stipple::readThroughVtk(argv[1], argv[2]), argv[2]);
    return 0;
} catch (const std::exception& error) {
    fmt::print(stderr, "\n{}\n", error.what());
    return 1;
}
