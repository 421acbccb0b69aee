#include "ui/actions/keymap.h"

#include <QDir>
#include <QFileInfo>
#include <QRegularExpression>
#include <nlohmann/json.hpp>

#include "core/io/text/json_depth.h"
#include "ui/kit/files.h"
#include "ui/kit/text.h"

namespace stipple::ui {
namespace {

using Json = nlohmann::json;

Keys readKeys(const std::string& id, const Json& json) {
    Keys keys;
    for (const Json& name : json) {
        const QKeySequence key(name.is_string() ? QString::fromStdString(name) : "",
                               QKeySequence::PortableText);
        if (key.isEmpty() || key[0].key() == Qt::Key_unknown)
            fail("{} of {} is not a key, such as \"Ctrl+L\"", name.dump(), id);
        keys << key;
    }
    return keys;
}

}  // namespace

Keymap::Keymap(const ActionTable& table, QString file) : file_(std::move(file)) {
    for (const ActionGroup& group : table) {
        for (const ActionSpec& spec : group.actions) {
            Keys& keys = defaults_[spec.id];
            for (const QString& name : QString(spec.keys).split(' ', Qt::SkipEmptyParts))
                keys << QKeySequence(name);
        }
    }
}

void Keymap::load() try {
    QFile input(file_);
    if (!input.exists()) return;
    if (!input.open(QIODevice::ReadOnly)) fail("cannot read: {}", input.errorString().toStdString());
    const std::string text = input.readAll().toStdString();
    checkJsonDepth(text);
    const Json json = Json::parse(text);
    if (!json.is_object()) fail("expected an object of actions and their keys");

    QMap<QString, Keys> changed;
    for (const auto& [id, names] : json.items()) {
        if (!defaults_.contains(id.c_str())) fail("there is no action \"{}\"", id);
        changed[id.c_str()] = readKeys(id, names);
    }
    changed_ = changed;
} catch (const std::exception& error) {
    static const QRegularExpression jargon(R"(^\[json.*?\] (parse error at )?)");
    failIn(toPath(file_), "{}", QString(error.what()).remove(jargon).toStdString());
}

void Keymap::save() const {
    // A file with a mistake in it was never loaded, and saving would wipe the rest of it.
    Keymap(*this).load();
    Json json = Json::object();
    for (const auto& [id, keys] : changed_.asKeyValueRange()) {
        Json& names = json[id.toStdString()] = Json::array();
        for (const QKeySequence& key : keys)
            names.push_back(key.toString(QKeySequence::PortableText).toStdString());
    }
    QDir().mkpath(QFileInfo(file_).path());
    saveText(toPath(file_), json.dump(4));
}

void Keymap::set(const QString& id, const Keys& keys) {
    changed_[id] = keys;
    if (keys == defaults_.value(id)) reset(id);
}

QStringList Keymap::claimants(const QKeySequence& key) const {
    QStringList ids;
    for (const auto& [id, byDefault] : defaults_.asKeyValueRange()) {
        if (keysOf(id).contains(key)) ids.insert(byDefault.contains(key) ? ids.size() : 0, id);
    }
    return ids;
}

QString keysText(const Keys& keys) {
    QStringList names;
    for (const QKeySequence& key : keys) names << key.toString(QKeySequence::NativeText);
    return names.join(" or ");
}

}  // namespace stipple::ui
