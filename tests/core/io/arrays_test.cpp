// numpy writes what Stipple is to read, and reads what Stipple has written.

#include <fmt/format.h>

#include "core/io/ambiguity.h"
#include "core/sample/sample_drive.h"
#include "tests/core/io/io_support.h"
#include "tests/support/made_files.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

constexpr Label none = 65535;

class Numpy : public ::testing::Test {
protected:
    void SetUp() override {
        if (!onPosix() || !exists(python) || !numpy("").empty()) GTEST_SKIP() << "no numpy";
    }

    /// Runs in the folder, and returns what it prints.
    std::string numpy(const std::string& script) const {
        const std::string start =
            "import numpy as np, os, sys\nos.chdir(sys.argv[1])\nxyz = np.array([[1, 2, 3], [4, 5, 6], [7, "
            "8, 9.5]])\n";
        remove(folder / "log");
        runProgram(python, {"-c", start + script, folder.path().string()}, {"OPENBLAS_NUM_THREADS=1"},
                   folder / "log", Progress());
        return readFile(folder / "log");
    }

    const Path python = "/usr/bin/python3";
    const std::vector<Vec3> xyz{{1, 2, 3}, {4, 5, 6}, {7, 8, 9.5}};
    TempFolder folder;
};

TEST_F(Numpy, AnyTypeOrderAndShapeGivesTheSamePoints) {
    ASSERT_EQ(numpy(R"(
r = np.random.default_rng(1); p = r.integers(-500, 500, (9000, 3)); p.astype('<f8').tofile('truth')
os.mkdir('a'); os.chdir('a')
named = np.zeros(9000, np.dtype([('note', 'U3'), ('z', '>f4'), ('y', 'f2'), ('n', 'u1', (2,)), ('x', 'i8')], align=True))
for i, axis in enumerate('xyz'): named[axis] = p[:, i]
forms = [p.astype(t, order=o) for t in ('<f2', '>f4', '<f8', '>i2', '<i8') for o in 'CF']
for i, a in enumerate(forms + [p.T, p.T.copy(), p.reshape(90, 100, 3), named]):
    np.save(f'{i}', a); np.savez(f'{i}', a); np.savez_compressed(f'{i}c', pose=np.eye(4), points=a)
np.savez('apart', x=p[:, 0], y=p[:, 1], z=p[:, 2], meta={'a': 1})
)"),
              "");
    const std::string truth = readFile(folder / "truth");
    int files = 0;
    for (const Path& file : std::filesystem::directory_iterator(folder / "a")) {
        EXPECT_TRUE(bytesOf(positionsOf(*open(file))) == truth) << file;
        ++files;
    }
    EXPECT_EQ(files, 43);
    EXPECT_THAT(warningsOf(folder / "a/apart.npz"), HasSubstr("passed over the array meta"));
}

TEST_F(Numpy, PicklesAreRefusedUnopened) {
    ASSERT_EQ(numpy("import pickle; np.save('a', {'coord': xyz}); np.savez('b', d={'c': 1}); "
                    "pickle.dump(xyz, open('c.npy', 'wb'))"),
              "");
    for (const char* name : {"a.npy", "b.npz", "c.npy"})
        EXPECT_THAT(refusal(folder / name), HasSubstr("pickle"));
}

TEST_F(Numpy, AnExportChangesOnlyTheLabelsOfAnArray) {
    ASSERT_EQ(numpy(R"(
np.save('matrix', np.column_stack([xyz, [1, 2, 3]]).astype('>f4')); np.save('bare', xyz)
np.save('named', np.rec.fromarrays([*xyz.T, ['a', 'b', 'c']], names='x,y,z,note'))
np.savez_compressed('set', coord=xyz, segment=np.array([0, -1, 2], 'i1'), pose=np.eye(4))
)"),
              "");
    EXPECT_THAT(warningsOf(folder / "matrix.npy"), HasSubstr("--columns"));
    for (const std::string name : {"matrix.npy", "bare.npy", "named.npy", "set.npz"}) {
        const SourceOptions options{.columns = name == "matrix.npy" ? "x,y,z,label" : ""};
        const auto source = open(folder / name, options);
        Labels labels = labelsOf(*source);
        exportTo(folder / "same" / name, *source, labels);
        EXPECT_TRUE(readFile(folder / "same" / name) == readFile(folder / name)) << name;
        labels[0][2] = makeLabel(7, name == "matrix.npy" ? 0 : 4);
        exportTo(folder / "out" / name, *source, labels);
        EXPECT_EQ(labelsOf(*open(folder / "out" / name, options)), labels) << name;
    }
    EXPECT_EQ(numpy("os.chdir('out'); z = np.load('set.npz')\n"
                    "print(np.load('matrix.npy')[2].tolist(), np.load('bare_labels.npy'), "
                    "np.load('named.npy')[2].tolist(), z['segment'], z['instance'], z['pose'].trace())"),
              "[7.0, 8.0, 9.5, 7.0] [-1 -1  7] (7.0, 8.0, 9.5, 'c', 7, 4) [ 0 -1  7] [0 0 4] 4.0\n");
}

TEST_F(Numpy, APointceptSceneGoesBackWithObjectsThatAreUniqueInIt) {
    ASSERT_EQ(numpy(R"(
os.mkdir('room'); os.chdir('room'); np.save('coord', xyz.astype('f4')); np.save('color', np.full((3, 3), 200, 'u1'))
np.save('segment20', np.array([0, 5, -1], 'i2')); np.save('instance', np.array([-1, 0, -1], 'i2'))
)"),
              "");
    const auto source = open(folder / "room");
    EXPECT_EQ(positionsOf(*source), xyz);
    EXPECT_EQ(recordsOf(*source)[0].colour, 0xC8C8C8);
    EXPECT_EQ(labelsOf(*source), (Labels{{0, makeLabel(5, 1), none}}));
    exportTo(folder / "same", *source, labelsOf(*source));
    for (const char* name : {"coord.npy", "color.npy", "segment20.npy", "instance.npy"})
        EXPECT_TRUE(readFile(folder / "same" / name) == readFile(folder / "room" / name)) << name;
    exportTo(folder / "room", *source, {{none, makeLabel(5, 1), makeLabel(3, 1)}});
    EXPECT_EQ(numpy("s = np.load('room/segment20.npy'); print(s, s.dtype, np.load('room/instance.npy'))"),
              "[-1  5  3] int16 [-1  0  1]\n");
}

TEST_F(Numpy, Open3dMlsLabelsKeepTheirShape) {
    ASSERT_EQ(numpy("os.makedirs('s/points'); os.mkdir('s/labels'); np.save('s/points/07', xyz); "
                    "np.save('s/points/08', xyz)\n"
                    "np.save('s/labels/07', np.array([[1], [0], [9]], 'u1'))"),
              "");
    for (const char* path : {"s", "s/points"})
        EXPECT_EQ(labelsOf(*open(folder / path)), (Labels{{1, 0, 9}, {none, none, none}}));
    EXPECT_EQ(labelsOf(*open(folder / "s/points/07.npy")), (Labels{{1, 0, 9}}));
    EXPECT_THAT(refusal(folder / "s/labels/07.npy"), HasSubstr("--labels"));
    exportTo(folder / "out", *open(folder / "s"), {{1, 300, 9}, {2, none, 2}});
    EXPECT_EQ(numpy("print(np.load('out/labels/07.npy').tolist(), np.load('out/labels/08.npy'))"),
              "[[1], [300], [9]] [ 2 -1  2]\n");
}

TEST_F(Numpy, ADriveBecomesASplitOfScenesAndOpensAgain) {
    Progress progress;
    writeSampleDrive(folder / "drive", {.scans = 2, .beams = 16, .columns = 128}, progress);
    const auto source = open(folder / "drive");
    Labels labels = labelsOf(*source);
    for (auto& scan : labels) {
        std::ranges::fill(scan, 0);
        std::ranges::copy(std::array{makeLabel(10, 1), makeLabel(30, 1), makeLabel(40)}, scan.begin());
    }
    exportTo(folder / "train", *source, labels, {.format = "npy"});
    EXPECT_EQ(numpy("print(sorted(os.listdir('train'))); os.chdir('train/000001'); c = np.load('coord.npy')\n"
                    "print(c.dtype, np.load('strength.npy').shape == (len(c), 1), "
                    "np.load('segment.npy')[:4], np.load('instance.npy')[:4], np.load('pose.npy')[3])"),
              "['000000', '000001']\nfloat32 True [10 30 40 -1] [ 0  1 -1 -1] [0. 0. 0. 1.]\n");
    const auto again = open(folder / "train");
    EXPECT_EQ(positionsOf(*again, 1), positionsOf(*source, 1));
    EXPECT_EQ(again->info().scans[1].pose, source->info().scans[1].pose);
    EXPECT_EQ(again->info().schema, source->info().schema);
    EXPECT_EQ(labelsOf(*again)[1][3], 0);

    exportTo(folder / "one", *source, labels, {.format = "npy", .merge = true, .ignoreIndex = 255});
    EXPECT_EQ(numpy("print(np.load('one/segment.npy')[-1])"), "255\n");
    EXPECT_TRUE(open(folder / "one")->info().schema.isUnlabelled(255));
    EXPECT_THAT(
        errorOf([&] { exportTo(folder / "two", *source, labels, {.format = "npy", .ignoreIndex = 40}); }),
        HasSubstr("in use"));

    const ExportOptions mapped{.format = "npy", .classMap = folder / "map.yaml"};
    writeFile(mapped.classMap, "10: 0\n30: 1\n40: 2\n");
    EXPECT_THAT(errorOf([&] { exportTo(folder / "mapped", *source, labels, mapped); }), HasSubstr("`0: -1`"));
    writeFile(mapped.classMap, "0: -1\n10: 0\n30: 1\n40: 2\n");
    exportTo(folder / "mapped", *source, labels, mapped);
    EXPECT_EQ(numpy("print(np.load('mapped/000000/segment.npy')[:4])"), "[ 0  1  2 -1]\n");
}

TEST(Arrays, DamageGetsItsTrueCause) {
    const TempFolder folder;
    const auto refusalOf = [&](const char* name, const std::string& bytes) {
        writeFile(folder / name, bytes);
        return refusal(folder / name);
    };
    const std::string point = bytesOf<float>({1, 2, 3});
    EXPECT_THAT(refusalOf("a.npy", npyFile("'<f4'", "(4000000000000, 3)", point)), HasSubstr("truncated"));
    EXPECT_THAT(refusalOf("a.npy", npyFile("'<c8'", "(1, 3)", point + point)),
                HasSubstr("not one of plain numbers"));
    EXPECT_THAT(refusalOf("a.npz", "PK\3\4 and no more"), HasSubstr("truncated"));
    writeFile(folder / "s/segment.npy", npyFile("'|u1'", "(2,)", "ab"));
    EXPECT_THAT(refusalOf("s/coord.npy", npyFile("'<f4'", "(1, 3)", point)), HasSubstr("wrong length"));
}

TEST(Arrays, BesideOtherScansAreNoScansButMayBeTheirPoses) {
    const TempFolder folder;
    for (const char* name : {"run/scans/0.bin", "run/scans/1.bin"})
        writeFile(folder / name, bytesOf<float>({1, 2, 3, 0}));
    writeFile(folder / "run/features/0.npy", npyFile("'<f4'", "(1, 3)", bytesOf<float>({1, 2, 3})));
    writeFile(folder / "run/poses.npy",
              npyFile("'<f8'", "(2, 3, 4)", bytesOf<Pose>({{}, {{1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0}}})));
    EXPECT_EQ(open(folder / "run", {.autoPoses = true})->info().scans.at(1).pose.origin(), (Vec3{5, 0, 0}));
}

}  // namespace
}  // namespace stipple::test
