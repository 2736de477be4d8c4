#include "core/optimizer/method.h"
#include "core/printer/layout.h"
#include "tests/support/testing.h"
#include "tests/support/widgets.h"
#include "ui/model/session.h"
#include "ui/panels/formulabar.h"
#include "ui/panels/formulaedit.h"
#include "ui/panels/ruleeditor.h"
#include "ui/panels/scenevalueeditor.h"
#include "ui/panels/steppanel.h"
#include "ui/panels/tablepanel.h"
#include "ui/typesetting/mathlabel.h"
#include "ui/widgets/valueslider.h"

#include <QBitmap>
#include <QClipboard>
#include <QLabel>
#include <QPainter>
#include <QPushButton>
#include <QSignalSpy>
#include <QUndoStack>

using namespace downhill;

namespace {

// A visible, active panel with its own session.
template <typename Panel>
struct PanelFixture
{
    PanelFixture(const QString &formula, const Point &start, const RunOptions &run = {},
                 const StoppingCriteria &criteria = {})
        : session(compileScene({.formula = formula, .start = start, .runs = {run}, .criteria = criteria})
                      .value()),
          panel(session)
    {
        session.jobManager().waitUntilIdle();
        session.playback().seek(0);
        panel.resize(800, 400);
        panel.show();
        panel.activateWindow();
        if (!QTest::qWaitForWindowActive(&panel))
            qFatal("The panel did not become active");
    }

    template <typename Widget>
    Widget *findWidget(const QString &accessibleName) const
    {
        return findNamedChild<Widget>(panel, accessibleName);
    }

    const Run &run() const { return *session.snapshot()->runs[0]; }

    Session session;
    Panel panel;
};

QString getUnderlinedText(const FormulaEdit &edit)
{
    const auto selections = edit.editor().extraSelections();
    return selections.isEmpty() ? QString() : selections.first().cursor.selectedText();
}

} // namespace

class FormulaPanelsTest : public QObject
{
    Q_OBJECT

private slots:
    void paintedMathFitsBoundingRect()
    {
        for (const char *text : {"x^2+5x", "1/(1+1/x)", "root(x/2,3)^2", "|x_1^2|/floor(x)",
                                 "x<0 ? 1/x : e^x^2", "(x/y)^(1/2)"}) {
            const MathLayout math =
                typesetMath(layOutSyntax(parseFormula(text).value().syntax), Theme().mathFont(40));
            QImage image(600, 400, QImage::Format_ARGB32);
            image.fill(Qt::transparent);
            QPainter painter(&image);
            math.paint(painter, {50, 200}, Qt::black);
            painter.end();
            const QRectF paintedRect = QRegion(QBitmap::fromImage(image.createAlphaMask())).boundingRect();
            const QRectF boundingRect(50, 200 - math.ascent, math.width, math.height());
            QVERIFY2(boundingRect.adjusted(-3, -3, 3, 3).contains(paintedRect), text);
            QVERIFY2(paintedRect.width() > 0.8 * boundingRect.width() &&
                         paintedRect.height() > 0.7 * boundingRect.height(),
                     text);
        }
    }

    void longLinesWrap()
    {
        const MathBox sum = layOutSyntax(parseFormula(QString("3x^2+").repeated(30) + '1').value().syntax);
        const MathLayout unwrapped = typesetMath(sum, Theme().mathFont());
        const MathLayout wrapped = typesetWrappedMath(sum, Theme().mathFont(), 300, false);
        QVERIFY(wrapped.width <= 300 && wrapped.height() > 4 * unwrapped.height());
        QCOMPARE(wrapped.textRuns.size(), unwrapped.textRuns.size());
    }

    void formulaBarUpdatesWhileTyping()
    {
        PanelFixture<FormulaBar> bar("x^2", {1});
        replaceText(&bar.panel.formulaEdit(), "x^2+5x+6");
        QCOMPARE(bar.run().value(0), 12);
        QCOMPARE(bar.findWidget<MathLabel>("The formula as it was read")->text(), "f = x^2 + 5x + 6");
        QCOMPARE(bar.findWidget<MathLabel>("Its gradient")->text(), "f′ = 2x + 5");
        QCOMPARE(bar.findWidget<MathLabel>("The function and its variables")->text(), "f(x) = ");

        QTest::keyClick(&bar.panel.formulaEdit().editor(), Qt::Key_Return);
        replaceText(&bar.panel.formulaEdit(), "J(w,b) = w^2 + 3b");
        QCOMPARE(bar.findWidget<MathLabel>("The function and its variables")->text(), "Function");
        QCOMPARE(bar.findWidget<MathLabel>("Its gradient")->text(), "∇J = (2w, 3)");

        bar.session.document().undoStack().undo();
        QCOMPARE(bar.panel.formulaEdit().text(), "x^2+5x+6");
    }

    void formulaBarUnderlinesErrorsWithoutResizing()
    {
        PanelFixture<FormulaBar> bar("x^2", {1});
        FormulaEdit &edit = bar.panel.formulaEdit();
        const int height = bar.panel.sizeHint().height();
        replaceText(&edit, "1+sinn(x)");
        QCOMPARE(getUnderlinedText(edit), "sinn");
        QVERIFY(edit.errorLabel().isVisible());
        QCOMPARE(edit.errorLabel().text(), bar.session.document().error().value().message);
        QVERIFY(bar.session.isOutOfDate());
        QVERIFY(!bar.findWidget<MathLabel>("Its gradient"));
        QCOMPARE(bar.panel.sizeHint().height(), height);

        for (int i = 0; i < 3; ++i)
            QTest::keyClick(&edit.editor(), Qt::Key_Left);
        QTest::keyClick(&edit.editor(), Qt::Key_Backspace);
        QCOMPARE(bar.session.scene().formula, "1+sin(x)");
        QCOMPARE(edit.editor().textCursor().position(), 5);
        QCOMPARE(getUnderlinedText(edit), "");
        QVERIFY(!edit.errorLabel().isVisible());
    }

    void formulaBarJoinsPastedLines()
    {
        PanelFixture<FormulaBar> bar("x", {3});
        QGuiApplication::clipboard()->setText("def f(x):  # a parabola\n    return x**2\n");
        bar.panel.formulaEdit().selectAll();
        QTest::keySequence(&bar.panel.formulaEdit().editor(), QKeySequence::Paste);
        QCOMPARE(bar.panel.formulaEdit().editor().blockCount(), 1);
        QCOMPARE(bar.run().value(0), 9);
    }

    void formulaBarCreatesParameterSliders()
    {
        PanelFixture<FormulaBar> bar("x^2", {3});
        replaceText(&bar.panel.formulaEdit(), "k x^2");
        QVERIFY(!bar.findWidget<ValueSlider>("Value of k")); // slider creation is debounced
        QTRY_VERIFY(bar.findWidget<ValueSlider>("Value of k"));
        auto *slider = bar.findWidget<ValueSlider>("Value of k");
        QTest::keyClick(slider, Qt::Key_End);
        QCOMPARE(bar.run().value(0), 45);

        auto *field = bar.findWidget<NumberField>("Value of k");
        field->setFocus();
        field->selectAll();
        QTest::keyClicks(field, "20\r");
        QCOMPARE(bar.run().value(0), 180);
        QVERIFY(bar.session.scene().sliders.at("k").range.contains(20));

        replaceText(&bar.panel.formulaEdit(), "x\r");
        QVERIFY(!bar.findWidget<ValueSlider>("Value of k"));
    }

    void stepPanelSubstitutesGradientDescentValues()
    {
        PanelFixture<StepPanel> step("x^2+9y^2", {-5, 2.5}, {.learningRate = 0.1});
        QCOMPARE(step.panel.text(), "x_1 = x_0 - alpha*∇f(x_0) = (−5, 2.5) - 0.1*(−10, 45) = (−4, −2)\n"
                                    "f falls by 29.25, from 81.25 to 52.");
        step.session.playback().seek(1);
        auto *coordinateBox = step.findWidget<QComboBox>("Coordinate to work out");
        selectComboItem(*coordinateBox, coordinateBox->findText("y"));
        VERIFY_CONTAINS(step.panel.text(), "y_2 = y_1 - alpha*g = −2 - 0.1*(−36) = 1.6");

        // For large |x|, the displayed precision must still resolve the step.
        PanelFixture<StepPanel> distantStep("(x-1000000)^2", {1000001}, {.learningRate = 0.001});
        VERIFY_CONTAINS(distantStep.panel.text(), "= 1000000.998");
    }

    void stepPanelSubstitutesStateAndOptions()
    {
        PanelFixture<StepPanel> step(
            "x^2", {5}, {.learningRate = 0.5, .method = "momentum", .schedule = "1/(n+1)", .clipNorm = 4});
        step.session.playback().seek(1); // x = 5 − 0.5·4 = 3, and v = 4
        QCOMPARE(
            step.panel.text().split('\n'),
            QStringList({"alpha = 0.5*(1/(1 + 1)) = 0.25", "f′(x_1) = 6", "g = 4",
                         "g is clipped to a norm of at most 4.", "v_2 = beta*v_1 + g = 0.9*4 + 4 = 7.6",
                         "x_2 = x_1 - alpha*v_2 = 3 - 0.25*7.6 = 1.1", "f falls by 7.79, from 9 to 1.21."}));
    }

    void stepPanelSupportsEveryMethod()
    {
        for (const Method &method : methods()) {
            PanelFixture<StepPanel> step("x^4+x^2", {1.5}, {.learningRate = 0.05, .method = method.id});
            const QString expectedText = "= " + toPlainText(makeNumberBox(step.run().point(1)[0], 6));
            QVERIFY2(step.panel.text().contains(expectedText),
                     qPrintable(method.id + ": " + step.panel.text()));
            step.session.playback().seek(step.run().lastStep());
            QVERIFY2(step.panel.text().contains("The run ends at step"), qPrintable(method.id));
        }
    }

    void canceledTraceDoesNotLeavePreviousStep()
    {
        // Enough rows that a step is traced in the background.
        const auto data =
            std::make_shared<const DataSet>(DataSet{.x = Point(200'000, 1.0), .y = Point(200'000, 0.5)});
        Scene scene{.formula = "a tanh(b x)",
                    .start = {1, 1},
                    .runs = {{.learningRate = 0.01}},
                    .criteria = {.maxSteps = 2}};
        scene.fit = FitOptions{.data = data};
        Session session(compileScene(scene).value());
        StepPanel panel(session);
        panel.show();
        session.jobManager().waitUntilIdle();
        session.playback().seek(0);
        session.jobManager().waitUntilIdle();
        QVERIFY(panel.text().contains("_0"));

        session.playback().seek(1);
        QVERIFY(session.jobManager().isBusy());
        session.jobManager().cancelAll();
        QVERIFY(!panel.text().contains("_0"));
    }

    void stepPanelMasksResultWhenOutcomesAreHidden()
    {
        PanelFixture<StepPanel> step("x^2", {5}, {.learningRate = 0.125});
        QVERIFY(step.panel.text().contains("3.75"));
        step.session.setHidesOutcomes(true);
        QVERIFY(step.panel.text().contains("5 - 0.125*10 = ?"));
        QVERIFY(!step.panel.text().contains("3.75"));
    }

    void stepPanelReportsDomainError()
    {
        PanelFixture<StepPanel> step("ln x", {1}, {.learningRate = 3});
        step.session.playback().seek(1);
        QVERIFY2(
            step.panel.text().endsWith("1 - 3*1 = −2\nf is 0 here, and has no value where this step lands."),
            qPrintable(step.panel.text()));
    }

    void tableSeeksAndCopiesSelection()
    {
        PanelFixture<TablePanel> table("x^2", {8}, {.learningRate = 0.25});
        TablePanel &view = table.panel;
        QTest::mouseClick(view.viewport(), Qt::LeftButton, {},
                          view.visualRect(view.model()->index(2, 1)).center());
        QCOMPARE(table.session.playback().step(), 2);
        QTest::keyClick(&view, Qt::Key_Down, Qt::ShiftModifier);
        QCOMPARE(table.session.playback().step(), 3);
        const QSignalSpy statusSpy(&table.session, &Session::statusMessageRequested);
        QTest::keySequence(&view, QKeySequence::Copy);
        QCOMPARE(statusSpy.value(0).value(0), "Copied 2 rows.");
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "n\tx\tf\tf′\tStep length\n2\t2\t4\t4\t2\n3\t1\t1\t2\t1\n");

        QCOMPARE(view.model()->rowCount(), table.run().lastStep() + 1);
        table.session.setHidesOutcomes(true);
        QCOMPARE(view.model()->rowCount(), 4);
    }

    void tableSupportsMillionRows()
    {
        PanelFixture<TablePanel> table("x^2", {8}, {.learningRate = 1}, {.maxSteps = 1'000'000});
        TablePanel &view = table.panel;
        QCOMPARE(view.model()->rowCount(), 1'000'001);
        table.session.playback().seek(999'999);
        const QModelIndex cell = view.model()->index(999'999, 1);
        QVERIFY(view.viewport()->rect().contains(view.visualRect(cell)));
        QCOMPARE(cell.data().toString(), "−8");

        const QSignalSpy statusSpy(&table.session, &Session::statusMessageRequested);
        QTest::keySequence(&view, QKeySequence::SelectAll);
        QTest::keySequence(&view, QKeySequence::Copy);
        QCOMPARE(statusSpy.size(), 1);
        QVERIFY(statusSpy[0][0].toString().contains("2,000,000"));
    }

    void ruleEditUpdatesTrajectory()
    {
        PanelFixture<RuleEditor> editor("x^2", {5}, {.learningRate = 0.25, .method = "adam"});
        FormulaEdit &edit = editor.panel.formulaEdit();
        QCOMPARE(edit.text(), findMethod("adam")->rule);

        replaceText(&edit, "x = x - alpha sign(g)");
        QCOMPARE(editor.run().point(2)[0], 4.5);
        QTest::keyClicks(&edit.editor(), "*(");
        QCOMPARE(getUnderlinedText(edit), "(");
        QCOMPARE(editor.run().point(2)[0], 4.5);

        QTest::keyClicks(&edit.editor(), "1 + boost)");
        QCoreApplication::processEvents();
        QTest::keyClick(editor.findWidget<ValueSlider>("Value of boost"), Qt::Key_End);
        QCOMPARE(editor.run().point(2)[0], 4);

        for (QPushButton *button : editor.panel.findChildren<QPushButton *>()) {
            if (button->text().startsWith("Restore"))
                QTest::mouseClick(button, Qt::LeftButton);
        }
        QCOMPARE(editor.session.scene().runs[0], (RunOptions{.learningRate = 0.25, .method = "adam"}));
        QCOMPARE(edit.text(), findMethod("adam")->rule);
        edit.setFocus();
        QTest::keySequence(&edit.editor(), QKeySequence::Undo);
        QVERIFY(edit.text().endsWith("boost)"));
    }

    void ruleCanReplaceSearchMethod()
    {
        PanelFixture<RuleEditor> editor(
            "x^2", {5},
            {.learningRate = 0.25, .method = "backtracking", .hyperparameters = {{"shrink", 0.7}}});
        replaceText(&editor.panel.formulaEdit(), "");
        QCOMPARE(editor.panel.formulaEdit().errorLabel().text(), parseUpdateRule("").error().message);
        QTest::keyClicks(&editor.panel.formulaEdit().editor(), "x = x/5");
        QCOMPARE(editor.panel.formulaEdit().text(), "x = x/5");
        QCOMPARE(editor.run().point(1)[0], 1);
    }
};

DOWNHILL_TEST(FormulaPanelsTest)
#include "formulapanelstest.moc"
