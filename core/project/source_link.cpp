#include "core/project/source_link.h"

#include <exception>

#include "core/base/parallel.h"
#include "core/project/project.h"
#include "core/project/scan_matcher.h"
#include "core/project/seal.h"
#include "core/store/store.h"

namespace stipple {
namespace {

using Notes = std::vector<std::string>;

[[noreturn]] void failChanged(const Source& source, const Scan& scan) {
    failIn(source.info().path,
           "{} has changed since the import, so the labels no longer fit its points; put back the file that "
           "was imported",
           source.info().sequence ? "the scan " + scan.name : "the file");
}

/// For each of the project's first `count` scans, its number in `source`.
std::vector<std::size_t> matchScans(const Project& project, std::size_t count, const Source& source,
                                    Progress& progress, Notes& notes) {
    const std::vector<Scan>& found = source.info().scans;
    if (source.info().sequence != project.info().sequence) {
        failIn(source.info().path, "the project was made from {}, and this is not one",
               project.info().sequence ? "a set of scans" : "a single cloud");
    }
    const ScanMatcher matcher(found, source.info().sequence);
    const std::map<std::string, Seal> seals = readSeals(project.store().reader());
    std::vector<std::size_t> numbers;
    std::vector<std::pair<std::size_t, std::uint64_t>> touched;
    for (const Scan& scan : std::span(project.info().scans).first(count)) {
        const auto number = matcher.named(scan.name);
        if (!number)
            failIn(source.info().path, "the scan {} is gone, and its labels would be lost", scan.name);
        numbers.push_back(*number);
        if (found[*number].records != scan.records || found[*number].fingerprint != scan.fingerprint)
            failChanged(source, scan);
        const auto seal = seals.find(scan.name);
        if (seal != seals.end() && seal->second.stamp != stampOf(source, *number))
            touched.emplace_back(*number, seal->second.digest);
    }
    if (touched.empty()) return numbers;

    progress.begin("Comparing with the import", touched.size());
    parallelFor(touched.size(), [&](std::size_t i) {
        std::uint64_t digest = 0;
        source.read(touched[i].first, [&](std::span<const Record> records) {
            digest += digestOf(records);
            progress.throwIfCancelled();
        });
        if (digest != touched[i].second) failChanged(source, found[touched[i].first]);
        progress.advance(1);
    });
    notes.push_back(fmt::format("{} was copied or changed since the import, but its points are the same.",
                                source.info().path.string()));
    return numbers;
}

std::unique_ptr<Source> openLinkedAt(const Project& project, const ProjectInfo& link, Progress& progress,
                                     Notes& notes) {
    SourceOptions options = forReopening(link.options, *project.schema());
    // The project has poses of its own.
    options.noPoses = true;
    const std::unique_ptr<Source> found = openSource(link.source, options, progress);
    const std::vector<std::size_t> scans = matchScans(project, link.scans.size(), *found, progress, notes);
    if (const std::size_t added = found->info().scans.size() - scans.size();
        added > 0 && !options.skipUnposed) {
        notes.push_back(fmt::format(
            "Scans added since the import are left out ({}); `stipple reindex` takes them in.", added));
    }
    SourceInfo described = found->info();
    described.scans = link.scans;
    described.posed = link.posed;
    described.kind = link.kind;
    described.frame = project.frame();
    described.reading = link.options;
    return subsetOf(*found, scans, std::move(described));
}

/// What `open` gives at the first of the source's places where it succeeds. If it does nowhere, the likeliest
/// place's failure is the one that counts.
std::unique_ptr<Source> atAnyPlace(const Project& project,
                                   const std::function<std::unique_ptr<Source>(const ProjectInfo&)>& open) {
    const ProjectInfo& link = project.info();
    std::vector<Path> places{link.source};
    places.insert(places.end(), link.otherPlaces.begin(), link.otherPlaces.end());
    std::exception_ptr failure;
    for (const Path& place : places) {
        try {
            if (exists(place)) return open(link.movedTo(place));
        } catch (const Cancelled&) {
            throw;
        } catch (const Error&) {
            if (!failure) failure = std::current_exception();
        }
    }
    if (failure) std::rethrow_exception(failure);
    throw SourceMissing(fmt::format(
        "{}: the source is missing; if it has moved, name its new place with `stipple relink {} SOURCE`",
        link.source.string(), project.home().string()));
}

void noteOtherPlace(const Project& project, const Source& source, Notes& notes) {
    if (source.info().path == project.info().source) return;
    notes.push_back(
        fmt::format("{} does not hold this project's points, so {} was read; `stipple relink` settles it.",
                    project.info().source.string(), source.info().path.string()));
}

}  // namespace

std::unique_ptr<Source> openLinkedSource(const Project& project, Progress& progress, Notes& notes) {
    auto source = atAnyPlace(
        project, [&](const ProjectInfo& link) { return openLinkedAt(project, link, progress, notes); });
    noteOtherPlace(project, *source, notes);
    return source;
}

std::unique_ptr<Source> reopenSource(const Project& project,
                                     const std::function<void(SourceOptions&)>& change, Progress& progress) {
    // The place is settled first, so that faulty poses there are reported, and never taken from another copy.
    Notes harmless;
    const ProjectInfo& stored = project.info();
    const ProjectInfo link = stored.otherPlaces.empty() && exists(stored.source)
                                 ? stored
                                 : stored.movedTo(openLinkedSource(project, progress, harmless)->info().path);
    SourceOptions options = link.options;
    if (change) change(options);
    auto source = openSource(link.source, forReopening(options, *project.schema()), progress);
    matchScans(project, project.forest()->scansBegun(), *source, progress, harmless);
    return source;
}

void relink(Project& project, const Path& source, Progress& progress) {
    const Path place = (absolute(source).lexically_normal() / "").parent_path();
    Notes harmless;
    openLinkedAt(project, project.info().movedTo(place), progress, harmless);
    project.setSourcePlace(place);
}

std::vector<std::string> fieldsOf(const Project& project, Progress& progress) try {
    Notes harmless;
    return project.info().fields ? *project.info().fields
                                 : openLinkedSource(project, progress, harmless)->info().fields;
} catch (const Cancelled&) {
    throw;
} catch (const Error&) {
    return {};
}

}  // namespace stipple
