#include "ui/session/own_classes.h"

#include "core/io/schema_file.h"
#include "ui/kit/files.h"

namespace stipple::ui {

void saveClasses(const Schema& schema, const Path& file) {
    saveText(file, toJson(schema));
}

void rememberClasses(const Schema& schema) {
    std::filesystem::create_directories(dataFolder());
    saveClasses(schema, rememberedClassesFile());
}

Path rememberedClassesFile() {
    return dataFolder() / "last-classes.json";
}

}  // namespace stipple::ui
