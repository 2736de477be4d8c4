#include "ui/fit/fitview.h"

#include "core/base/numberformat.h"
#include "ui/plots/fit/modelplot.h"
#include "ui/plots/fit/parameterplot.h"
#include "ui/widgets/labels.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/segmentedcontrol.h"
#include "ui/widgets/sessionbinding.h"

#include <QStackedLayout>

namespace downhill {

FitView::FitView(Session &session, QWidget *parent) : Card(parent), m_session(session)
{
    bindToSession(session, *this, Change::Objective | Change::Playhead | Change::Selection,
                  [this] { syncFromSession(); });
}

void FitView::createWidgets()
{
    auto *pages = new QStackedLayout;
    auto *pageSelector = new SegmentedControl(tr("What to show of the fit"), {tr("Model"), tr("Parameters")});
    connect(pageSelector, &SegmentedControl::segmentClicked, pages, &QStackedLayout::setCurrentIndex);
    m_stepLabel = createHeadingLabel();
    m_stepLabel->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_stepLabel->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

    QBoxLayout *header = createRow({pageSelector, {m_stepLabel, 1}}, {4, 4, 10, 0});
    setLayout(createColumn({header, {pages, 1}}, {5, 4, 5, 4}, 2));
    pages->addWidget(new ModelPlot(m_session));
    pages->addWidget(new ParameterPlot(m_session));
}

void FitView::syncFromSession()
{
    const bool isFit = m_session.scene().fit.has_value();
    if (isFit && !m_stepLabel)
        createWidgets();
    setHidden(!isFit);
    if (isFit)
        m_stepLabel->setText(
            tr("Step %1").arg(formatCount(m_session.currentStep(m_session.selectedRunIndex()))));
}

} // namespace downhill
