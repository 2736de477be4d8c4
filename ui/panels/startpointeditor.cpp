#include "ui/panels/startpointeditor.h"

#include "core/formula/names.h"
#include "ui/panels/scenevalueeditor.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/sessionbinding.h"

#include <QGridLayout>

#include <ranges>

namespace downhill {

StartPointEditor::StartPointEditor(Session &session, std::optional<int> runIndex, QWidget *parent)
    : QWidget(parent), m_session(session), m_runIndex(runIndex), m_grid(new QGridLayout(this))
{
    m_grid->setContentsMargins({});
    m_grid->setSpacing(6);
    m_grid->setColumnStretch(1, 1);
    m_grid->setColumnStretch(3, 1);
    bindToSession(session, *this, Change::Theme, [this] {
        m_variables.clear();
        refresh();
    });
}

void StartPointEditor::refresh()
{
    const QStringList &variables = m_session.snapshot()->compiledScene.formula->variables;
    if (std::exchange(m_variables, variables) != variables)
        rebuildFields();
    const Scene &scene = m_session.scene();
    const Point &start = m_runIndex ? scene.effectiveStart(*m_runIndex) : scene.start;
    for (const auto &[field, coordinate] : std::views::zip(m_fields, start))
        field->setValue(coordinate);
}

void StartPointEditor::rebuildFields()
{
    qDeleteAll(findChildren<QWidget *>(Qt::FindDirectChildrenOnly));
    m_fields.clear();
    for (int d = 0; d < m_variables.size(); ++d) {
        const QString name =
            m_runIndex ? tr("Start %1 of run %2").arg(m_variables[d], QString::number(*m_runIndex + 1))
                       : tr("Start %1").arg(m_variables[d]);
        const auto setCoordinate = [d, runIndex = m_runIndex](Scene &scene, double value) {
            Point &start =
                runIndex && scene.runs[*runIndex].start ? *scene.runs[*runIndex].start : scene.start;
            start[d] = value;
        };
        m_fields.push_back(createSceneField(m_session.document(), name, tr("move start"), setCoordinate));
        QLabel *label = createPlainLabel(formatName(m_variables[d]));
        label->setFont(m_session.theme().mathFont(19, true));
        label->setMaximumWidth(m_session.theme().px(64));
        m_grid->addWidget(label, d / 2, d % 2 * 2, Qt::AlignRight);
        m_grid->addWidget(m_fields.back(), d / 2, d % 2 * 2 + 1);
    }
}

} // namespace downhill
