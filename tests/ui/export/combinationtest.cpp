// Tests combinations of objective, method and view in the window, through undo, and in every export format.
// By default, runs a subset that covers each value. DOWNHILL_MATRIX_OUTPUT_DIRECTORY=DIRECTORY runs all
// combinations, also executes the Python scripts, and writes the exports to that directory.
#include "core/diagnostics/outcometext.h"
#include "core/optimizer/method.h"
#include "tests/support/files.h"
#include "tests/support/python.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/export/export.h"
#include "ui/export/exportactions.h"

using namespace downhill;

namespace {

constexpr int combinationStepCount = 6;

QString getMatrixOutputDirectory()
{
    return qEnvironmentVariable("DOWNHILL_MATRIX_OUTPUT_DIRECTORY");
}

QMap<QString, Scene> makeCombinationScenes()
{
    const auto makeFitScene = [](Loss loss, int batchSize = 0) {
        const DataSet data{.x = {-2, -1.5, -1, 0, 0.5, 1, 1.5, 2}, .y = {0, 0, 1, 0, 1, 0, 1, 1}};
        const FitOptions options{.data = std::make_shared<DataSet>(data), .loss = loss};
        return Scene{"a x + b", options, {}, {1.3, -0.9}, {{.batchSize = batchSize}}};
    };
    return {{"curve", {"x^4 - 2x^2 + x/2", {}, {}, {1.4}, {{}}}},
            {"plane", {"x^2 + 3y^2 + sin(xy)", {}, {}, {-2, 1}, {{}}}},
            {"space", {"x^2 + y^2 + xz + z^4", {}, {}, {2, 1.5, 1}, {{}}}},
            {"slider", {"x^2 + k y^2", {}, {{"k", {3}}}, {-2, 1}, {{}}}},
            {"target", {"a + b x", FitOptions{"sin x", {0, 2}}, {}, {1, -1}, {{}}}},
            {"squared", makeFitScene(Loss::Squared)},
            {"absolute", makeFitScene(Loss::Absolute)},
            {"logistic", makeFitScene(Loss::Logistic)},
            {"batches", makeFitScene(Loss::Squared, 3)}};
}

// The tolerance allows for GIF color quantization.
int countPixelsNearColor(const QImage &image, const QColor &color)
{
    int count = 0;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            const QRgb pixel = image.pixel(x, y);
            count += std::abs(qRed(pixel) - color.red()) + std::abs(qGreen(pixel) - color.green()) +
                         std::abs(qBlue(pixel) - color.blue()) <
                     12;
        }
    }
    return count;
}

QByteArray exportCombination(const Session &session, ExportFormat format)
{
    ExportRequest request = makeExportRequest(session);
    request.format = format;
    request.figure.size = {640, 480};
    request.figure.step.reset();
    request.speed = 150; // yields only the first and last frames
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    if (auto result = writeExport(buffer, request); !result)
        qWarning() << result.error().message;
    if (!getMatrixOutputDirectory().isEmpty())
        writeFile(getMatrixOutputDirectory() + '/' + QTest::currentDataTag() + '.' +
                      exportSuffixes()[int(format)],
                  buffer.data());
    return buffer.data();
}

} // namespace

class CombinationTest : public QObject
{
    Q_OBJECT

private slots:
    void initTestCase() { m_fixture.emplace(defaultScene(), QSize(1024, 700)); }
    void cleanupTestCase() { m_fixture.reset(); }

    void windowUndoAndExportsAgree_data()
    {
        QTest::addColumn<QString>("objective");
        QTest::addColumn<QString>("method");
        QTest::addColumn<QString>("view");
        // Basin maps are the most expensive view, so the default set has only two.
        const QStringList defaultRows{
            "curve-rule-multistart",        "plane-gd-basins",           "space-momentum-surface",
            "slider-nesterov-multistart",   "target-adagrad-contours",   "squared-rmsprop-surface",
            "absolute-adadelta-multistart", "logistic-adam-contours",    "batches-backtracking-surface",
            "curve-line-search-basins",     "plane-conjugate-contours",  "space-bfgs-surface",
            "slider-newton-multistart",     "target-neighbours-contours"};
        QStringList methodIds{"rule"};
        for (const Method &method : methods())
            methodIds << method.id;
        const QMap<QString, Scene> scenes = makeCombinationScenes();
        for (const QString &method : methodIds) {
            QVERIFY2(!defaultRows.filter('-' + method + '-').isEmpty(),
                     qPrintable(method + " has no default row"));
            for (const auto &[objective, scene] : scenes.asKeyValueRange()) {
                for (const QString view : {"multistart", "contours", "surface", "basins"}) {
                    const QString row = objective + '-' + method + '-' + view;
                    const bool isSupported = view != "surface" || scene.start.size() > 1;
                    if (isSupported && (defaultRows.contains(row) || !getMatrixOutputDirectory().isEmpty()))
                        QTest::newRow(qPrintable(row)) << objective << method << view;
                }
            }
        }
    }

    void windowUndoAndExportsAgree()
    {
        setUpScene();
        if (QTest::currentTestFailed())
            return;
        // The window's run must equal a recomputation.
        const RunPtr run = computeRuns(compileScene(m_fixture->scene()).value()).front();
        QCOMPARE(m_fixture->session.snapshot()->runs.front()->records, run->records);
        // Only Newton's method on the absolute loss takes no step, because the Hessian is zero.
        QCOMPARE(run->lastStep() == 0, QByteArray(QTest::currentDataTag()).startsWith("absolute-newton"));
        checkImageExports(*run);
        checkTextExports(*run);
        if (!getMatrixOutputDirectory().isEmpty())
            checkPythonExport(*run);
    }

private:
    // Undoes and redoes each edit before applying the next.
    void setUpScene()
    {
        QFETCH(QString, objective);
        QFETCH(QString, method);
        QFETCH(QString, view);
        Document &document = m_fixture->session.document();
        Scene scene = makeCombinationScenes()[objective];
        scene.criteria.maxSteps = combinationStepCount;
        scene.runs[0].learningRate = 0.01;
        document.reset(compileScene(scene).value());
        const Document::Edit setMethod = [&](Scene &edited) {
            edited.runs[0].learningRate = 0.125;
            if (method == "rule")
                edited.runs[0].customRule = "v = v/2 + g; x = x - alpha*v";
            else
                edited.runs[0].method = method;
        };
        const Document::Edit setView = [&](Scene &edited) {
            edited.view.plotKind = view == "surface"  ? PlotKind::Surface
                                   : view == "basins" ? PlotKind::Basins
                                                      : PlotKind::Contours;
            edited.view.multiStart.startCount = view == "multistart" ? 30 : 0;
            edited.view.overlays = {Overlay::StationaryPoints, Overlay::StepArrows};
        };
        for (const Document::Edit &edit : {setMethod, setView}) {
            const Scene before = document.scene();
            VERIFY_OK(document.edit("edit", edit));
            const Scene after = document.scene();
            QCoreApplication::processEvents();
            document.undoStack().undo();
            QVERIFY(m_fixture->session.scene() == before);
            document.undoStack().redo();
            QVERIFY(m_fixture->session.scene() == after);
        }
        m_fixture->waitUntilIdle();
        m_fixture->session.playback().seek(combinationStepCount);
    }

    void checkImageExports(const Run &run)
    {
        const Session &session = m_fixture->session;
        const QColor color = session.theme().runColor(0);
        // Excludes the title, whose marker has the same color.
        const QImage screenImage =
            m_fixture->firstPlot()
                ->QWidget::grab(m_fixture->firstPlot()->createContext().bodyRect.toRect())
                .toImage();
        const QImage png = QImage::fromData(exportCombination(session, ExportFormat::Png));
        QCOMPARE(png.size(), QSize(640, 480));
        const int runPixelCount = countPixelsNearColor(png, color);
        QVERIFY(runPixelCount > 100);
        const bool isUnderStartHandle = distance(run.point(0), run.point(run.lastStep())) < 0.5;
        QVERIFY(countPixelsNearColor(screenImage, color) > 0 || isUnderStartHandle);

        QByteArray gif = exportCombination(session, ExportFormat::Gif);
        QBuffer buffer(&gif);
        QImageReader reader(&buffer);
        QImage lastFrame;
        for (int frame = 0; frame < reader.imageCount(); ++frame)
            lastFrame = reader.read();
        COMPARE_CLOSE(countPixelsNearColor(lastFrame, color), runPixelCount, 0.25);

        const QString svg = exportCombination(session, ExportFormat::Svg);
        QVERIFY(svg.contains(formatMethodName(session.scene().runs[0])) && svg.contains(formatHeadline(run)));
        QVERIFY(!svg.contains(QRegularExpression("[^a-zA-Z0-9+/](nan|inf)[^a-zA-Z0-9+/]")));
        const QByteArray pdf = exportCombination(session, ExportFormat::Pdf);
        QVERIFY(pdf.count("/Type /Page\n") == 1 && pdf.trimmed().endsWith("%%EOF"));
    }

    void checkTextExports(const Run &run)
    {
        const QByteArrayList rows =
            exportCombination(m_fixture->session, ExportFormat::Csv).trimmed().split('\n');
        QCOMPARE(rows.size(), run.lastStep() + 2);
        // The last columns are the value, the gradient and the step length.
        QCOMPARE(rows.last().split(',').end()[-2 - run.dimension].toDouble(), run.value(run.lastStep()));

        const Expected<SceneFile> reopened =
            parseSceneFile(exportCombination(m_fixture->session, ExportFormat::Downhill));
        VERIFY_OK(reopened);
        QVERIFY(firstScene(*reopened) == m_fixture->scene());
        QCOMPARE(computeRuns(compileScene(firstScene(*reopened)).value()).front()->records, run.records);
    }

    void checkPythonExport(const Run &run)
    {
        QProcess python;
        python.start(findPythonWithNumPy(),
                     {"-c", exportCombination(m_fixture->session, ExportFormat::Python)});
        QVERIFY(python.waitForFinished(120000));
        QCOMPARE(python.readAllStandardError(), "");
        COMPARE_CLOSE(python.readAll().split('=').last().toDouble(), run.value(run.lastStep()), 1e-7);
    }

    std::optional<WindowFixture> m_fixture;
};

DOWNHILL_TEST(CombinationTest)
#include "combinationtest.moc"
