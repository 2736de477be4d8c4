#include "tests/ui/monkey/oracle.h"

#include "core/base/numberformat.h"
#include "core/diagnostics/outcometext.h"
#include "core/scene/viewport.h"
#include "core/serialization/scenefile.h"
#include "tests/support/testing.h"
#include "ui/fit/fitpanel.h"
#include "ui/panels/formulabar.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/outcomelabel.h"
#include "ui/panels/runcard.h"
#include "ui/panels/sidebar.h"
#include "ui/panels/steppanel.h"
#include "ui/panels/tablepanel.h"
#include "ui/plots/charts/losschart.h"
#include "ui/plots/fit/modelplot.h"
#include "ui/plots/plottoolbar.h"
#include "ui/typesetting/mathlabel.h"
#include "ui/typesetting/mathview.h"
#include "ui/widgets/numberfield.h"

#include <QtWidgets>

namespace downhill {
namespace {

QString compareText(const QString &description, const QString &actual, const QString &expected)
{
    return actual == expected
               ? QString()
               : QString("%1: actual “%2”, expected “%3”\n").arg(description, actual, expected);
}

QString checkRunCard(WindowFixture &fixture, const RunCard &card, const Run &expected, const QString &note,
                     int runIndex)
{
    const auto *label = card.findChild<OutcomeLabel *>();
    const auto *rate = card.findChild<NumberField *>();
    QString errors;
    if (!rate->hasFocus())
        errors += compareText("Learning rate", rate->text(),
                              formatRoundTrip(expected.learningRate).replace('-', u'−'));
    if (fixture.session.isOutOfDate() && label->headline() == "Out of date")
        return errors;
    if (fixture.session.isOutcomeHidden(runIndex))
        return errors + compareText("Hidden outcome", label->headline(), "How will it end?");
    return errors + compareText("Headline", label->headline(), formatHeadline(expected)) +
           compareText("Explanation", label->explanation(),
                       (formatExplanation(expected) + ' ' + note).trimmed());
}

QString checkTable(WindowFixture &fixture, const QAbstractItemModel &table, const Run &expected, int runIndex)
{
    const int lastStep = fixture.session.isOutcomeHidden(runIndex) ? fixture.session.currentStep(runIndex)
                                                                   : expected.lastStep();
    return compareText("Table row count", QString::number(table.rowCount()), QString::number(lastStep + 1)) +
           compareText("Last table row", table.index(lastStep, 1).data(Qt::ToolTipRole).toString(),
                       formatRoundTrip(expected.point(lastStep)[0]));
}

std::optional<QString> readWidgetValue(const QWidget &widget)
{
    if (const auto *field = qobject_cast<const NumberField *>(&widget))
        return field->text();
    if (const auto *box = qobject_cast<const QComboBox *>(&widget))
        return box->currentText();
    if (const auto *field = qobject_cast<const QPlainTextEdit *>(&widget))
        return field->toPlainText();
    if (const auto *button = qobject_cast<const QAbstractButton *>(&widget); button && button->isCheckable())
        return button->isChecked() ? "on" : "off";
    if (qobject_cast<const MathLabel *>(&widget) || qobject_cast<const MathView *>(&widget))
        return widget.accessibleDescription();
    return {};
}

QMap<QString, QString> readWidgetValues(const QWidget &view)
{
    QMap<QString, QString> values;
    for (const QWidget *widget : findVisibleChildren(view)) {
        const auto *button = qobject_cast<const QAbstractButton *>(widget);
        const QString name = widget->accessibleName() + (button ? button->text() : QString());
        if (const std::optional<QString> value = readWidgetValue(*widget); value && !name.isEmpty())
            values[name] = *value;
    }
    return values;
}

// Excludes hover indicators and the focus ring.
QImage grabPlot(QWidget &plot)
{
    QEvent leave(QEvent::Leave);
    QApplication::sendEvent(&plot, &leave);
    return plot.grab(plot.rect().adjusted(10, 10, -10, -10)).toImage();
}

// Basin hues depend on earlier maps, so this compares color edges instead of colors, with a 5% tolerance.
bool haveSameEdges(const QImage &a, const QImage &b)
{
    int edgeCount = 0;
    int mismatchCount = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 1; x < a.width(); ++x) {
            const bool isEdgeInA = a.pixel(x, y) != a.pixel(x - 1, y);
            edgeCount += isEdgeInA;
            mismatchCount += isEdgeInA != (b.pixel(x, y) != b.pixel(x - 1, y));
        }
    }
    return mismatchCount <= edgeCount / 20;
}

QString comparePlot(Plot &actual, Plot &expected, bool hasBasins, const QString &label)
{
    const QImage actualImage = grabPlot(actual);
    const QImage expectedImage = grabPlot(expected);
    if (actualImage.size() != expectedImage.size() || actualImage == expectedImage ||
        (hasBasins && haveSameEdges(actualImage, expectedImage)))
        return {};
    const QString pathPrefix = QCoreApplication::applicationDirPath() + "/plot-" + label;
    actualImage.save(pathPrefix + "actual.png");
    expectedImage.save(pathPrefix + "expected.png");
    return QString("“%1” differs from a new plot: see %2*.png\n").arg(actual.accessibleName(), pathPrefix);
}

QString comparePlots(const QWidget &actual, const QWidget &expected, bool hasBasins,
                     const QString &label = {})
{
    for (Plot *expectedPlot : findVisibleChildren<Plot>(expected)) {
        for (Plot *plot : findVisibleChildren<Plot>(actual)) {
            if (plot->accessibleName() != expectedPlot->accessibleName())
                continue;
            if (QString error = comparePlot(*plot, *expectedPlot, hasBasins, label); !error.isEmpty())
                return error;
        }
    }
    return {};
}

template <typename View, typename... Args>
QString checkView(WindowFixture &fixture, Session &reference, Args &...args)
{
    const View *actual = findVisibleChildren<View>(fixture.window).value(0);
    if (!actual)
        return {};
    QWidget container;
    container.setAttribute(Qt::WA_DontShowOnScreen);
    View expectedView(reference, args..., &container);
    expectedView.resize(actual->size());
    if constexpr (std::is_same_v<View, PlotGrid>) {
        expectedView.setPrediction(actual->prediction());
        expectedView.setToolBarVisible(!findVisibleChildren<PlotToolBar>(*actual).isEmpty());
    }
    container.show();
    const auto waitUntilBothIdle = [&] {
        for (int pass = 0; pass < 2; ++pass) { // results may start further jobs
            expectedView.grab();               // painting starts the plots' background jobs
            if (!waitForJobs(reference))
                return false;
        }
        return !fixture.session.jobManager().isBusy();
    };
    if (!waitUntilBothIdle())
        return {};

    QString errors;
    const QMap<QString, QString> values = readWidgetValues(*actual);
    const QMap<QString, QString> expected = readWidgetValues(expectedView);
    if (values.value("Coordinate to work out") != expected.value("Coordinate to work out"))
        return {};
    for (const auto &[name, value] : expected.asKeyValueRange()) {
        if (!name.startsWith("Settings of run"))
            errors += compareText(name, values.value(name, "(missing)"), value);
    }
    const bool hasBasins =
        std::is_same_v<View, PlotGrid> && reference.scene().view.plotKind == PlotKind::Basins;
    if (comparePlots(*actual, expectedView, hasBasins, "first-").isEmpty())
        return errors;
    if constexpr (std::is_same_v<View, PlotGrid>) {
        // A plot grid hides its hints after the start point is moved or the surface is rotated.
        const Scene scene = reference.scene();
        for (const Qt::KeyboardModifier modifier : {Qt::NoModifier, Qt::ShiftModifier}) {
            QTest::keyClick(expectedView.plots().front(), Qt::Key_Right, modifier);
            reference.document().reset(compileScene(scene).value());
            reference.playback().seek(fixture.session.playback().position());
            if (!waitUntilBothIdle() || comparePlots(*actual, expectedView, hasBasins).isEmpty())
                return errors;
        }
    }
    return waitUntilBothIdle() ? errors + comparePlots(*actual, expectedView, hasBasins) : errors;
}

// The viewport and selected point are not part of the scene, so this compares descriptions instead of images.
QString checkModelPlot(WindowFixture &fixture, Session &reference)
{
    const ModelPlot *actual = findVisibleChildren<ModelPlot>(fixture.window).value(0);
    if (!actual)
        return {};
    const QString expected = ModelPlot(reference).accessibleDescription();
    return compareText("Model description", actual->accessibleDescription().left(expected.size()), expected);
}

} // namespace

QString checkRuns(WindowFixture &fixture, ExpectedRuns &expected)
{
    const Document &document = fixture.session.document();
    const RunSnapshotPtr actual = fixture.session.snapshot();
    const Scene &scene = document.compiledScene().scene;
    if (!fixture.session.isOutOfDate() && document.scene() != scene)
        return "The edited and compiled scenes differ without an error";
    if (!fixture.session.isQuizActive() && actual->scene() != scene)
        return "The snapshot's scene differs from the compiled scene";
    if (!expected.compiledScene || expected.compiledScene->scene != scene) {
        Expected<CompiledScene> compiledScene = compileScene(scene);
        if (!compiledScene)
            return "The current scene does not compile: " + compiledScene.error().message;
        expected = {*std::move(compiledScene), std::vector<RunPtr>(scene.runs.size()),
                    QStringList(qsizetype(scene.runs.size()), QString())};
    }

    QString errors = compareText("Formula", fixture.window.findChild<FormulaBar *>()->formulaEdit().text(),
                                 document.scene().formula);
    const QList<RunCard *> cards = findVisibleChildren<RunCard>(fixture.window);
    if (!cards.isEmpty() && cards.size() != actual->runCount()) // the side panel may be hidden
        return "The card count differs from the run count";
    BetterOptimumFinder optimumFinder;
    for (int i = 0; i < actual->runCount(); ++i) {
        if (!actual->isComplete[i]) {
            if (!fixture.session.jobManager().isBusy() && actual->runs[i]->status == RunStatus::Computing)
                errors += "A run is pending, but no job is running\n";
            continue;
        }
        RunPtr &run = expected.runs[i];
        if (!run) {
            run = expected.compiledScene->optimizers[i]->run(scene.effectiveStart(i),
                                                             scene.runs[i].learningRate, scene.criteria);
            expected.notes[i] = optimumFinder.describeBetterOptimum(*expected.compiledScene, i, *run);
        }
        if (!std::ranges::equal(actual->runs[i]->records, run->records, isSameNumber))
            errors += "A run's steps are stale\n";
        if (!cards.isEmpty())
            errors += checkRunCard(fixture, *cards[i], *run, expected.notes[i], i);
        for (const TablePanel *table : findVisibleChildren<TablePanel>(fixture.window)) {
            if (i == fixture.session.selectedRunIndex())
                errors += checkTable(fixture, *table->model(), *run, i);
        }
    }
    return errors;
}

QString checkViews(WindowFixture &fixture)
{
    const SceneFile content = SceneDocument{.scene = fixture.session.document().compiledScene().scene};
    for (const SceneFile &saved : {content, fixture.window.fileActions().file().content()}) {
        const Expected<SceneFile> reopened = parseSceneFile(serializeSceneFile(saved));
        if (!reopened || *reopened != saved)
            return "The file does not round-trip. " + (reopened ? QString() : reopened.error().message);
    }
    if (fixture.session.isOutOfDate() || fixture.session.isQuizActive())
        return {};

    Session reference(compileScene(firstScene(content)).value(), fixture.session.theme());
    reference.setPresenting(fixture.session.isPresenting(), fixture.session.theme());
    reference.setHidesOutcomes(fixture.session.hidesOutcomes());
    reference.selectRun(fixture.session.selectedRunIndex());
    if (!waitForJobs(reference))
        return {};
    reference.playback().seek(fixture.session.playback().position());
    return checkView<FormulaBar>(fixture, reference) + checkView<Sidebar>(fixture, reference) +
           checkView<FitPanel>(fixture, reference, fixture.window.importer()) +
           checkView<StepPanel>(fixture, reference) + checkView<PlotGrid>(fixture, reference) +
           checkView<LossChart>(fixture, reference) + checkModelPlot(fixture, reference);
}

} // namespace downhill
