// Sliders for a changing set of named values. Wraps into columns, and scrolls beyond `maxRowCount` rows.
#pragma once

#include "core/base/geometry.h"

#include <QScrollArea>

class QGridLayout;

namespace downhill {

class Session;
class SceneValueEditor;
struct Scene;

class SliderGrid : public QScrollArea
{
    Q_OBJECT

public:
    using Setter = std::function<void(Scene &, const QString &name, double value)>;
    struct Entry
    {
        QString name;
        double value = 0;
        Interval range;
        bool logarithmic = false;
        QString help;
    };

    SliderGrid(Session &session, Setter setter, int maxRowCount, QWidget *parent = nullptr);

    void setEntries(const std::vector<Entry> &entries); // hidden if `entries` is empty
    // `pattern` has one unsubstituted placeholder, which is replaced with the name of the entry.
    void setAccessibleNamePattern(const QString &pattern) { m_namePattern = pattern; }

protected:
    Session &session() const { return m_session; }
    void resizeEvent(QResizeEvent *event) override;
    void changeEvent(QEvent *event) override;

private:
    void layOutRows();

    Session &m_session;
    Setter m_setter;
    int m_maxRowCount;
    QGridLayout *m_grid;
    QString m_namePattern = tr("Value of %1");
    QStringList m_names;
    std::vector<SceneValueEditor *> m_rows;
};

} // namespace downhill
