#include "core/store/migration.h"

#include <nlohmann/json.hpp>

#include "core/store/properties.h"
#include "core/store/tables.h"

namespace stipple {
namespace {

/// Format 1 kept all remarks in one setting. One that is damaged stays as it is, for `verify` to report.
void splitRemarks(Database& database) {
    const std::string name = std::string(property::settingPrefix) + "remarks";
    nlohmann::json remarks;
    {
        Database::Rows row = database.query("SELECT value, sum FROM properties WHERE name = ?", name);
        if (!row.next() || row.integer(1) != sumOfProperty(name, row.text(0))) return;
        remarks = nlohmann::json::parse(row.text(0), nullptr, false);
    }
    if (!remarks.is_array()) return;
    for (std::size_t place = 0; place < remarks.size(); ++place)
        putProperty(database, property::remarkPrefix + std::to_string(place + 1), remarks[place].dump());
    putProperty(database, name, "");
}

}  // namespace

void migrate(Database& database) {
    Transaction transaction(database);
    database.runScript(
        fmt::format("ALTER TABLE edits ADD COLUMN author TEXT NOT NULL DEFAULT '';"
                    "ALTER TABLE edits ADD COLUMN detail TEXT NOT NULL DEFAULT '';"
                    "CREATE TABLE property_changes{}; PRAGMA user_version = {}",
                    propertyChangeColumns, formatVersion));
    splitRemarks(database);
    transaction.commit();
}

bool gaveManyLabels(std::string_view tool) {
    return tool == "merge" || tool == "restore" || tool == "propagate" || tool == "fill" ||
           tool == "instances";
}

void migrateInMemory(Database& database) {
    database.runScript(fmt::format(
        "CREATE TEMP VIEW edits AS SELECT edit, tool, target, changed, time, sum, '' AS author, '' AS detail "
        "FROM main.edits;"
        "CREATE TEMP TABLE property_changes{}; CREATE TEMP TABLE properties{};"
        "REPLACE INTO temp.properties SELECT * FROM main.properties",
        propertyChangeColumns, propertyColumns));
    splitRemarks(database);
}

}  // namespace stipple
