#include "ui/plots/charts/sweeppanel.h"

#include "ui/plots/charts/sweepplot.h"
#include "ui/widgets/controls.h"
#include "ui/widgets/layouts.h"
#include "ui/widgets/sessionbinding.h"

#include <QComboBox>
#include <QToolButton>

namespace downhill {

SweepPanel::SweepPanel(Session &session, QWidget *parent) : QWidget(parent)
{
    auto *plot = new SweepPlot(session);
    auto *chartComboBox = withAccessibleName(new QComboBox, tr("What is charted against the rate"));
    chartComboBox->setFrame(false);
    chartComboBox->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    auto *exampleRatesButton = new QToolButton;
    exampleRatesButton->setText(tr("Too small, best, too large"));
    exampleRatesButton->setAccessibleName(exampleRatesButton->text());
    exampleRatesButton->setToolTip(tr("Replace the runs with three like the selected one, at these rates"));
    exampleRatesButton->setFocusPolicy(Qt::TabFocus);
    setLayout(
        createColumn({createRow({chartComboBox, Stretch(), exampleRatesButton}), {plot, 1}}, noMargins, 0));

    connect(exampleRatesButton, &QToolButton::clicked, plot, &SweepPlot::requestExampleRates);
    connect(chartComboBox, &QComboBox::activated, plot,
            [=] { plot->showChart(RateChart(chartComboBox->currentData().toInt())); });
    const auto listedCharts = std::make_shared<std::vector<RateChart>>();
    bindToSession(session, *this, Change::Scene | Change::Selection | Change::View, [=, &session] {
        exampleRatesButton->setEnabled(!session.isQuizActive());
        const std::vector<RateChart> charts = listRateCharts(session.scene(), session.selectedRunIndex());
        if (std::exchange(*listedCharts, charts) != charts) {
            chartComboBox->clear();
            for (const RateChart chart : charts)
                chartComboBox->addItem(rateChartTitle(chart), int(chart));
        }
        chartComboBox->setCurrentIndex(chartComboBox->findData(int(plot->chart())));
    });
}

} // namespace downhill
