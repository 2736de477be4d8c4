// A labeled field for each coordinate of a starting point: the scene's, or that of run `runIndex`.
#pragma once

#include "core/base/geometry.h"

#include <QWidget>

class QGridLayout;

namespace downhill {

class NumberField;
class Session;

class StartPointEditor : public QWidget
{
    Q_OBJECT

public:
    StartPointEditor(Session &session, std::optional<int> runIndex, QWidget *parent = nullptr);

    void refresh();

private:
    void rebuildFields();

    Session &m_session;
    std::optional<int> m_runIndex;
    QStringList m_variables;
    QGridLayout *m_grid;
    std::vector<NumberField *> m_fields;
};

} // namespace downhill
