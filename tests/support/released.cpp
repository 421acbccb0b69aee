#include "tests/support/released.h"

#include "core/store/tables.h"
#include "tests/support/files.h"

namespace stipple::test {

void copyFormat1Project(const Path& folder) {
    std::filesystem::create_directories(folder);
    for (const char* name : {"drive", "drive.stipple"})
        copy(checkoutFolder() / "tests/fixtures/v1" / name, folder / name,
             std::filesystem::copy_options::recursive);
    Database store(folder / "drive.stipple/labels.db", Database::Mode::Write);
    putProperty(store, "setting.remarks",
                R"([{"text":"pole","scan":"000000.bin","position":[1,2,3],"resolved":true},)"
                R"({"text":"kerb","scan":"000002.bin","position":[4,5,6],"resolved":false}])");
}

}  // namespace stipple::test
