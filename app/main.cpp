// The command line.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <CLI/CLI.hpp>

#include "app/bench_command.h"
#include "app/commands.h"
#include "app/desktop_entry.h"
#include "app/object_commands.h"
#include "app/ray_commands.h"
#include "app/review_commands.h"
#include "app/safety_commands.h"
#include "app/source_flags.h"
#include "app/team_commands.h"
#include "app/window.h"
#include "core/base/file.h"
#include "core/base/log.h"
#include "core/io/boxes/box_set.h"
#include "core/platform/crash_log.h"
#include "core/platform/system.h"
#include "core/raster/cpu_target.h"
#include "ui/window/about.h"

namespace stipple {
namespace {

constexpr int failureStatus = 1;
constexpr int usageStatus = 2;

struct Arguments {
    std::string first;
    std::string second;
    bool json = false;
    bool readOnly = false;
    SourceOptions source;
    ExportOptions output;
    SampleOptions sample;
    MergeOptions merge;
    CheckScope check;
    RayArguments rays;
    std::string boxFormat = "csv";
};

CLI::App& addCommand(CLI::App& app, const std::string& name, const std::string& does,
                     const std::string& example, std::function<void()> run) {
    return *app.add_subcommand(name, does)
                ->footer("Example:\n  stipple " + name + " " + example)
                ->callback(std::move(run));
}

void addCommands(CLI::App& app, Arguments& given) {
    CLI::App& info =
        addCommand(app, "info", "Count the points, scans and classes of a source or a project",
                   "sequences/04 --json", [&] { runInfo(given.first, given.source, given.json); });
    info.add_option("PATH", given.first, "A source or a project")->required();
    info.add_flag("--json", given.json, "Print JSON");
    addSourceFlags(info, given.source);

    CLI::App& import =
        addCommand(app, "import", "Build a project from a source, or resume an incomplete one",
                   "sequences/04 04.stipple", [&] { runImport(given.first, given.second, given.source); });
    import.add_option("SOURCE", given.first, "A point cloud file or a sequence folder")->required();
    import.add_option("PROJECT", given.second, "The project folder to make")->required();
    addSourceFlags(import, given.source);

    CLI::App& apply =
        addCommand(app, "apply", "Run the edit language on a project", "04.stipple edits.jsonl",
                   [&] { runApply(given.first, given.second == "-" ? "" : given.second, given.readOnly); });
    apply.add_option("PROJECT", given.first, "The project to edit")->required();
    apply.add_option("SCRIPT", given.second, "One JSON object a line; standard input by default");
    // With no group, the help leaves it out.
    CLI::App& serve = *app.add_subcommand("serve", "Answer the Python package, which runs this itself")
                           ->group("")
                           ->callback([&] { runServe(given.first, given.readOnly); });
    serve.add_option("PROJECT", given.first, "The project")->required();
    for (CLI::App* command : {&apply, &serve}) {
        command->add_flag("--read-only", given.readOnly,
                          "Refuse edits, and run even while another Stipple has the project");
    }

    CLI::App& output = addCommand(app, "export", "Write a project's labels", "04.stipple out",
                                  [&] { runExport(given.first, given.second, given.output); });
    output.add_option("PROJECT", given.first, "The project to export")->required();
    output.add_option("OUT", given.second, "A folder for a sequence, or a file for a single cloud")
        ->required();
    addExportFlags(output, given.output);

    CLI::App& relink =
        addCommand(app, "relink", "Tell a project where its source has moved to",
                   "04.stipple /data/sequences/04", [&] { runRelink(given.first, given.second); });
    relink.add_option("PROJECT", given.first, "The project")->required();
    relink.add_option("SOURCE", given.second, "The source's new place")->required();

    CLI::App& reindex = addCommand(
        app, "reindex", "Rebuild the index for corrected poses or added scans, keeping labels and history",
        "04.stipple --poses corrected.txt", [&] { runReindex(given.first, given.source); });
    reindex.add_option("PROJECT", given.first, "The project to rebuild")->required();
    addPoseFlags(reindex, given.source);

    CLI::App& sample = addCommand(app, "sample", "Write a synthetic drive with its true labels",
                                  "street --scans 50", [&] { runSample(given.first, given.sample); });
    sample.add_option("FOLDER", given.first, "A new or empty folder")->required();
    sample.add_option("--scans", given.sample.scans, "The number of scans")
        ->check(CLI::Range(1, 100'000))
        ->capture_default_str();

    CLI::App& bench =
        addCommand(app, "bench", "Measure this machine's speed at importing, selecting and drawing",
                   "04.stipple", [&] { runBench(given.first, given.json); });
    bench.add_option("PROJECT", given.first, "A project to read; a synthetic drive by default");
    bench.add_flag("--json", given.json, "Print JSON");
}

void addReviewCommands(CLI::App& app, Arguments& given) {
    CLI::App& check =
        addCommand(app, "check", "List likely mistakes in a project's labels", "04.stipple --json",
                   [&] { runCheck(given.first, given.check, given.json); });
    check.add_flag("--all", given.check.withIgnored, "Also list the findings that were ignored");
    addScanRange(check, [&](std::uint32_t first, std::uint32_t last) { given.check.scans = {first, last}; });
    check.add_option("PROJECT", given.first, "The project to check")->required();

    CLI::App& compare =
        addCommand(app, "compare", "Score labels against the truth for the same points",
                   "sequences/04 04.stipple --json",
                   [&] { runCompare(given.first, given.second, given.merge.classMap, given.json); });
    compare.add_option("TRUTH", given.first, "A source, a project or a folder of label files")->required();
    compare.add_option("OTHER", given.second, "A source, a project or a folder of label files")->required();

    CLI::App& merge = addCommand(app, "merge", "Bring in other labels as one edit that can be undone",
                                 "04.stipple theirs.stipple --mode overwrite --scans 0-99",
                                 [&] { runMerge(given.first, given.second, given.merge, given.json); });
    merge.add_option("PROJECT", given.first, "The project to change")->required();
    merge.add_option("OTHER", given.second, "A source, a project or a folder of label files")->required();
    static const std::map<std::string, Mode> modes{
        {"overwrite", Mode::Overwrite}, {"no-overwrite", Mode::NoOverwrite}, {"update", Mode::Update}};
    merge
        .add_option_function<std::string>(
            "--mode", [&](const std::string& name) { given.merge.mode = modes.at(name); },
            "Which points take the other's label; no-overwrite by default")
        ->check(CLI::IsMember(modes));
    addScanRange(merge, [&](std::uint32_t first, std::uint32_t last) { given.merge.scans = {first, last}; });
    addPath(merge, "--base", given.merge.base,
            "The labels that both started from: takes all that OTHER changed, deletions included");
    for (CLI::App* command : {&compare, &merge}) {
        addPath(*command, "--class-map", given.merge.classMap,
                "A YAML file whose learning_map_inv renumbers the classes of OTHER");
    }

    CLI::App& history = addCommand(app, "history", "List a project's edits, with their authors and times",
                                   "04.stipple --json", [&] { runHistory(given.first, given.json); });
    history.add_option("PROJECT", given.first, "The project")->required();

    for (CLI::App* command : {&check, &compare, &merge, &history})
        command->add_flag("--json", given.json, "Print JSON");

    addCommand(app, "stats", "Print each class's points and objects as CSV", "04.stipple > classes.csv",
               [&] { runStats(given.first); })
        .add_option("PROJECT", given.first, "The project to count")
        ->required();
}

void addObjectCommands(CLI::App& app, Arguments& given) {
    CLI::App& objects =
        addCommand(app, "objects", "List a project's objects, with their attributes and boxes",
                   "04.stipple --json", [&] { runObjects(given.first, given.json); });
    CLI::App& boxes =
        addCommand(app, "boxes", "Write a project's boxes", "04.stipple out --format kitti-tracking",
                   [&] { runBoxes(given.first, given.second, given.boxFormat, given.output.force); });
    for (CLI::App* command : {&objects, &boxes})
        command->add_option("PROJECT", given.first, "The project")->required();
    objects.add_flag("--json", given.json, "Print JSON");
    boxes.add_option("OUT", given.second, "The folder to write to")->required();
    boxes.add_option("--format", given.boxFormat, "The format")
        ->transform(CLI::IsMember(boxFormats(), CLI::ignore_case))
        ->capture_default_str();
    boxes.add_flag("--force", given.output.force, "Replace the source's own box files");
}

void addSafetyCommands(CLI::App& app, Arguments& given) {
    CLI::App& verify = addCommand(app, "verify", "Check every checksum of a project and name what is damaged",
                                  "04.stipple", [&] { runVerify(given.first, given.json); });
    CLI::App& repair =
        addCommand(app, "repair", "Rebuild what is damaged from the source, keeping the labels", "04.stipple",
                   [&] { runRepair(given.first, given.second); });
    repair.add_option("--from", given.second, "Replace the labels and history with those of this snapshot")
        ->type_name("NAME|NUMBER");
    CLI::App& snapshots = addCommand(app, "snapshots", "List a project's snapshots and automatic backups",
                                     "04.stipple", [&] { runSnapshots(given.first, given.json); });
    for (CLI::App* command : {&verify, &repair, &snapshots})
        command->add_option("PROJECT", given.first, "The project")->required();
    for (CLI::App* command : {&verify, &snapshots}) command->add_flag("--json", given.json, "Print JSON");
}

void addDesktopCommand(CLI::App& app) {
    CLI::App& desktop =
        addCommand(app, "desktop", "Add Stipple and its file types to your desktop's menus", "--remove", {});
    const CLI::Option* removal = desktop.add_flag("--remove")->description("Take them away again");
    desktop.callback([removal] { removal->count() > 0 ? removeDesktopEntry() : addDesktopEntry(); });
}

void addSamplingFlags(CLI::App& command, RaySampling& sampling) {
    CLI::App& pixels = *command.add_option_group("Pixels")->require_option(0, 1);
    for (const auto& [flag, kind, meaning] :
         {std::tuple{"--reduce", RaySampling::Kind::Grid, "One ray for each N x N pixels; 1 by default"},
          {"--random", RaySampling::Kind::Random, "N random pixels of each image"},
          {"--batch", RaySampling::Kind::Batch, "N random pixels of all the images together"}}) {
        const auto choose = [&sampling, chosen = kind](std::uint64_t amount) {
            sampling = {chosen, amount, sampling.seed};
        };
        pixels.add_option_function<std::uint64_t>(flag, choose, meaning)
            ->type_name("N")
            ->check(CLI::PositiveNumber.description(""));
    }
    command.add_option("--seed", sampling.seed, "Decides the random pixels")->capture_default_str();
}

void addRayCommands(CLI::App& app, Arguments& all) {
    RayArguments& given = all.rays;
    const auto add = [&](const char* name, const char* does, const char* example, auto* run) -> CLI::App& {
        CLI::App& command =
            addCommand(app, name, does, example, [&all, run] { run(all.first, all.second, all.rays); });
        command.add_option("PROJECT", all.first, "The project")->required();
        command.add_option("OUT", all.second, "The folder to write to")->required();
        addScanRange(command,
                     [&given](std::uint32_t first, std::uint32_t last) { given.scans = {first, last}; });
        return command;
    };
    CLI::App& rays = add("rays", "Write camera rays, with their near and far in the voxels, as .npy",
                         "04.stipple rays --images 0 --reduce 2 --fill-misses", runRays);
    CLI::App& voxels = add("voxels", "Write the occupied voxels, with colours and labels, as .npy",
                           "04.stipple voxels --voxel 0.5", runVoxels);
    CLI::App& completion = add("completion", "Write scene-completion grids in SemanticKITTI's layout",
                               "04.stipple out --scans 0-4", runCompletion);
    CLI::App& maps = add("maps", "Write each camera image's class, instance and depth maps as 16-bit PNG",
                         "04.stipple maps --around 2", runMaps);
    for (CLI::App* command : {&rays, &voxels})
        command->add_option("--voxel", given.voxel, "The side of a voxel")->capture_default_str();
    for (CLI::App* command : {&rays, &maps})
        command->add_option("--camera", given.rays.camera, "Only this camera, such as image_2");
    addScanRange(
        rays, [&given](std::uint32_t first, std::uint32_t last) { given.rays.images = {first, last}; },
        "--images", "Only the images of these scans");
    addPath(rays, "--frames", given.rays.frames, "A NeRF-style JSON file of cameras, instead of the images");
    rays.get_option("--frames")->excludes("--images", "--camera");
    addSamplingFlags(rays, given.rays.sampling);
    rays.add_flag("--fill-misses", given.fillMisses,
                  "Give a miss the smallest near - 0.1 and the largest far + 0.1");
    voxels.add_flag("--image-colours", given.imageColours, "Average the colours that the camera images give");
    completion.add_option("--following", given.following, "The later scans whose labels each grid gathers")
        ->capture_default_str();
    maps.add_option("--around", given.around, "The scans on either side that make a map denser")
        ->capture_default_str();
    maps.add_flag("--overlays", given.overlays, "Also write each image with its points on it");
}

int run(int argc, char** argv) {
    holdVectorTarget();
    CLI::App app("Label point clouds, point by point and through time.", "stipple");
    // On Windows too, a word that starts with a slash is a path.
    app.allow_windows_style_options(false);
    app.set_version_flag("--version", [] { return ui::aboutText(); });
    app.require_subcommand(0, 1);
    Arguments given;
    addCommands(app, given);
    addReviewCommands(app, given);
    addTeamCommands(app);
    addObjectCommands(app, given);
    addRayCommands(app, given);
    addSafetyCommands(app, given);
    addDesktopCommand(app);
    // After the commands, which would inherit it.
    app.footer("Example:\n  stipple sequences/04");
    WindowOptions window;
    addPath(app, "PATH", window.path, "A source or a project to open in the window");
    app.add_option("--renderer", window.renderer, "Draw with this, whatever the setting says")
        ->check(CLI::IsMember({"cpu", "gpu"}));
    app.add_flag("--read-only", window.readOnly, "Look at a project without changing it");
    addSourceFlags(app, window.source);
    app.parse_complete_callback([&] {
        for (const CLI::Option* option : app.get_options()) {
            if (option->count() == 0 || app.get_subcommands().empty()) continue;
            throw CLI::ValidationError(option->get_name(),
                                       "is for the window; a command's own arguments follow its name");
        }
    });
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : usageStatus;
    }
    if (app.get_subcommands().empty()) return runWindow(window, argc, argv);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0 || !std::cout.flush())
        failWithErrno("standard output", "write");
    return 0;
}

int reportFailure(const char* message, std::span<char*> commandLine) {
    std::fprintf(stderr, "stipple: %s\n", message);
    logFailure(fmt::format("{}: {}", fmt::join(commandLine, " "), message));
    return failureStatus;
}

}  // namespace
}  // namespace stipple

int main(int argc, char** argv) {
    stipple::prepareProcess();
    stipple::logCrashes();
    try {
        return stipple::run(argc, argv);
    } catch (const std::bad_alloc&) {
        return stipple::reportFailure("out of memory", {argv, argv + argc});
    } catch (const std::exception& error) {
        return stipple::reportFailure(error.what(), {argv, argv + argc});
    }
}
