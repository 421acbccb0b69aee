#include "ui/window/import_summary.h"

#include <QRegularExpression>

#include "core/project/reimport.h"
#include "ui/kit/banner.h"
#include "ui/kit/text.h"

namespace stipple::ui {

void showImportSummary(Banner& banner, const SourceInfo& source, const QString& hint,
                       const std::function<void(ImportTopic, const SourceOptions&)>& change) {
    const QRegularExpression flags(R"( \(--[^)]*\))");
    banner.showAdvice((hint + "\n\n" + linesText(source.account).remove(flags)).trimmed());
    const SourceOptions options = choicesOf(source.reading);
    const auto offer = [&](const QString& text, ImportTopic topic, const SourceOptions& start) {
        banner.addButton(text + "…", [=] { change(topic, start); });
    };
    if (source.scans.size() > 1 && (!source.posed || source.smeared)) {
        SourceOptions estimating = options, refining = options;
        estimating.changePoses({.estimatePoses = true});
        refining.refinePoses = true;
        offer("Estimate poses", ImportTopic::Poses, estimating);
        if (source.smeared) offer("Refine poses", ImportTopic::Poses, refining);
    }
    for (std::size_t page = 0; page < importTopicNames.size(); ++page) {
        const auto topic = static_cast<ImportTopic>(page);
        if (topic != ImportTopic::Poses || source.sequence) offer(importTopicNames[page], topic, options);
    }
}

}  // namespace stipple::ui
