#pragma once

#include <QKeySequence>
#include <QList>
#include <QMap>
#include <QStringList>

#include "ui/actions/action_table.h"

namespace stipple::ui {

using Keys = QList<QKeySequence>;

/// The keys of each action: the table's, and the user's changes, which a JSON file holds.
class Keymap {
public:
    Keymap(const ActionTable& table, QString file);

    const QString& file() const { return file_; }
    /// Reading and writing throw Error. With no file, the keys are the defaults.
    void load();
    void save() const;

    Keys keysOf(const QString& id) const { return changed_.value(id, defaults_.value(id)); }
    void set(const QString& id, const Keys& keys);
    void reset(const QString& id) { changed_.remove(id); }
    void resetAll() { changed_.clear(); }

    /// The actions that claim a key. It goes to the first, which is one that the user chose if there is any.
    QStringList claimants(const QKeySequence& key) const;

private:
    QString file_;
    QMap<QString, Keys> defaults_;
    QMap<QString, Keys> changed_;
};

/// "L or Q".
QString keysText(const Keys& keys);

}  // namespace stipple::ui
