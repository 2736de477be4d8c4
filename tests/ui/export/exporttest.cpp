#include "ui/export/export.h"
#include "tests/support/files.h"
#include "tests/support/scenes.h"
#include "tests/support/testing.h"
#include "tests/support/windowfixture.h"
#include "ui/export/exportactions.h"
#include "ui/export/gif.h"

#include <QSignalSpy>
#include <QSvgRenderer>

using namespace downhill;

namespace {

ExportRequest makeExportRequest(const Scene &scene, ExportFormat format)
{
    return {format, SceneDocument{.scene = scene}, {compileScene(scene).value()}};
}

QByteArray exportToBytes(const ExportRequest &request)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    return writeExport(buffer, request) ? buffer.data() : QByteArray();
}

// Joins the contents of all <text> elements. Returns a null string if `svg` is malformed or has an unexpected
// element.
QString extractSvgText(const QByteArray &svg)
{
    const QStringList allowedElements =
        QString("svg title desc defs g path rect polyline polygon circle ellipse image text").split(' ');
    QXmlStreamReader reader(svg);
    QStringList texts;
    while (!reader.atEnd()) {
        if (reader.readNext() == QXmlStreamReader::StartElement && !allowedElements.contains(reader.name()))
            return {};
        if (reader.isStartElement() && reader.name() == u"text")
            texts << reader.readElementText();
    }
    return reader.hasError() ? QString() : texts.join(' ').simplified();
}

// The mean absolute difference over pixels and channels, in [0, 255].
double computeMeanDifference(const QImage &a, const QImage &b)
{
    double sum = 0;
    for (int y = 0; y < a.height(); ++y) {
        for (int x = 0; x < a.width(); ++x) {
            const QRgb p = a.pixel(x, y);
            const QRgb q = b.pixel(x, y);
            sum +=
                std::abs(qRed(p) - qRed(q)) + std::abs(qGreen(p) - qGreen(q)) + std::abs(qBlue(p) - qBlue(q));
        }
    }
    return sum / (3.0 * a.width() * a.height());
}

// Compares images downsampled to `width`, because text antialiasing differs.
double computeSvgPngDifference(ExportRequest request, int width)
{
    const QImage pngImage = renderExportImage(request);
    request.format = ExportFormat::Svg;
    QImage svgImage(request.figure.size, QImage::Format_RGB32);
    QPainter painter(&svgImage);
    QSvgRenderer(exportToBytes(request)).render(&painter);
    return computeMeanDifference(svgImage.scaledToWidth(width, Qt::SmoothTransformation),
                                 pngImage.scaledToWidth(width, Qt::SmoothTransformation));
}

class FullDiskDevice : public QIODevice
{
public:
    FullDiskDevice() { open(WriteOnly); }

protected:
    qint64 readData(char *, qint64) override { return -1; }
    qint64 writeData(const char *, qint64 size) override
    {
        m_freeBytes -= size;
        if (m_freeBytes >= 0)
            return size;
        setErrorString("Disk full");
        return -1;
    }

private:
    qint64 m_freeBytes = 100;
};

} // namespace

class ExportTest : public QObject
{
    Q_OBJECT

private slots:
    void svgFontListsEndInGenericFamily()
    {
        const QByteArray svg = exportToBytes(makeExportRequest(makeThreeRateScene(5), ExportFormat::Svg));
        QSet<QString> lastFamilies;
        for (QXmlStreamReader reader(svg); !reader.atEnd(); reader.readNext()) {
            if (reader.isStartElement() && reader.name() == u"text")
                lastFamilies << reader.attributes().value("font-family").toString().section(',', -1);
        }
        QCOMPARE(lastFamilies, QSet<QString>({"sans-serif", "serif"}));
    }

    void figureLabelsOptionsAndVisibleOutcomes()
    {
        Scene scene = makeThreeRateScene(200);
        scene.runs[0] = {
            .learningRate = 0.3, .method = "adam", .hyperparameters = {{"beta1", 0.8}}, .clipNorm = 2};
        ExportRequest request = makeExportRequest(scene, ExportFormat::Svg);
        const QString texts = extractSvgText(exportToBytes(request));
        // The gradient norm, 10 · 0.84ⁿ, first falls below 1e-6 at n = 93.
        for (const char *expected :
             {"Adam, α = 0.3, beta1 0.8, clip 2", "Minimum in 93 steps", "Diverges", "Step 200 of 200"})
            VERIFY_CONTAINS(texts, expected);

        request.results.compiledScene.scene.view.hideOutcomes = true;
        request.figure.step = 100;
        const QByteArray midpointSvg = exportToBytes(request);
        QVERIFY(midpointSvg.contains("Minimum in 93 steps") && !midpointSvg.contains("Diverges"));

        request.figure.step.reset();
        request.figure.isQuizActive = true;
        const QByteArray quizSvg = exportToBytes(request);
        QVERIFY(quizSvg.contains("Step 0") && !quizSvg.contains("Minimum") && !quizSvg.contains("200<"));
    }

    void smallPngMatchesSvg()
    {
        // Below the default size the painter scales down, and the contour lines must stay aligned with the
        // filled bands.
        ExportRequest request =
            makeExportRequest({.formula = "1/(xy)", .start = {2, 1}, .runs = {{}}}, ExportFormat::Png);
        request.figure = {.size = {420, 320}, .showFormula = false, .showChart = false};
        QCOMPARE_LT(computeSvgPngDifference(request, 60), 2);
    }

    void exportsRateCharts()
    {
        // f″ = 2, so the optimal rate is 1/2 and the stability limit is 2/2.
        ExportRequest request =
            makeExportRequest({.formula = "x^2 - 4x", .start = {5}, .runs = {{}}}, ExportFormat::Svg);
        request.figure.showObjectivePlot = false;
        request.figure.rateChart = RateChart::Steps;
        const QString texts = extractSvgText(exportToBytes(request));
        for (const char *expected : {"Steps needed: Gradient descent", "Best 0.5", "Limit 1", "Diverging"})
            VERIFY_CONTAINS(texts, expected);
        request.figure.rateChart = RateChart::Bifurcation;
        QVERIFY(extractSvgText(exportToBytes(request)).contains("steps 401 to 528"));

        request.results = {compileScene({.formula = "3", .start = {5}, .runs = {{}}}).value()};
        request.figure.rateChart = RateChart::Steps;
        QVERIFY(!extractSvgText(exportToBytes(request)).contains("Best"));
    }

    void labelsEachMethodInOverlayLayout()
    {
        Scene scene = makeThreeRateScene();
        scene.runs[1].method = "adam";
        scene.view.layout = PlotLayout::Overlay;
        // Once in the plot's title and once in the list of outcomes.
        QCOMPARE(extractSvgText(exportToBytes(makeExportRequest(scene, ExportFormat::Svg)))
                     .count("Gradient descent, α = 0.01 "),
                 2);
    }

    void svgMatchesPng_data()
    {
        QTest::addColumn<QString>("example");
        QTest::addColumn<PlotKind>("plotKind");
        QTest::addColumn<int>("startCount");
        QTest::newRow("curve") << "wavy" << PlotKind::Contours << 0;
        QTest::newRow("contours") << "race" << PlotKind::Contours << 0;
        QTest::newRow("multi-start") << "himmelblau" << PlotKind::Contours << 100;
        QTest::newRow("basins") << "himmelblau" << PlotKind::Basins << 0;
        QTest::newRow("surface") << "saddle" << PlotKind::Surface << 0;
        QTest::newRow("fit") << "fit-line" << PlotKind::Contours << 0;
    }

    void svgMatchesPng()
    {
        QFETCH(QString, example);
        QFETCH(PlotKind, plotKind);
        QFETCH(int, startCount);
        Scene scene = findExample(example)->scene;
        scene.view.plotKind = plotKind;
        scene.view.multiStart.startCount = startCount;
        ExportRequest request = makeExportRequest(scene, ExportFormat::Svg);
        request.figure.size = {800, 560};
        QCOMPARE_LT(computeSvgPngDifference(request, 40), 2);
    }

    void svgEscapesUserText()
    {
        Scene scene = findExample("fit-line")->scene;
        DataSet data = *scene.fit->data;
        data.xName = "</text><script>&%1";
        data.yName = QString("a") + QChar(1) + QChar(0xFFFF) + 'b';
        scene.fit->data = std::make_shared<DataSet>(data);
        scene.formula = "x < 1 ? a : b";
        scene.runs[0].customRule = "x = x - alpha*g # <b>\x02";
        const QString texts = extractSvgText(exportToBytes(makeExportRequest(scene, ExportFormat::Svg)));
        QVERIFY2(texts.contains("a b against </text><script>&%1") && texts.contains("# <b>"),
                 qPrintable(texts));
    }

    void pdfEmbedsFontsAndHasRequestedSize()
    {
        ExportRequest request = makeExportRequest(makeThreeRateScene(), ExportFormat::Pdf);
        request.figure.size = {800, 1000};
        const QByteArray pdf = exportToBytes(request);
        QVERIFY(
            QString::fromLatin1(pdf).contains(QRegularExpression(R"(/MediaBox \[0 0 600[.0]* 750[.0]*\])")));
        QVERIFY(pdf.contains("/FontFile2") && !pdf.contains("/DCTDecode"));
    }

    void handoutPaginatesLongText()
    {
        Lesson lesson{"L",
                      "",
                      {{"Short", "A few words.", makeThreeRateScene()},
                       {"Long", QString("A line.\n\n").repeated(60), makeThreeRateScene(), Question()}}};
        ExportRequest request{ExportFormat::Pdf, lesson};
        QCOMPARE(exportToBytes(request).count("/Type /Page\n"), 4);

        lesson.pages[1].scene.formula = "x +";
        request.content = lesson;
        QBuffer buffer;
        QVERIFY(writeExport(buffer, request).error_or({}).message.startsWith("Page 2: "));
    }

    void gifHasOneFramePerStep()
    {
        ExportRequest request = makeExportRequest(makeThreeRateScene(), ExportFormat::Gif);
        QByteArray gif = exportToBytes(request);
        QVERIFY(gif.size() < 2'000'000);
        QBuffer buffer(&gif);
        QImageReader reader(&buffer);
        QCOMPARE(reader.imageCount(), 51);
        QCOMPARE(reader.loopCount(), -1);
        for (int step = 0; step <= 50; ++step) {
            const QImage frame = reader.read();
            QCOMPARE(reader.nextImageDelay(), step < 50 ? 200 : 2000);
            request.figure.step = step;
            if (step % 25 == 0)
                QVERIFY(computeMeanDifference(frame, renderExportImage(request)) < 0.2);
        }
    }

    void gifDurationMatchesSpeed_data()
    {
        QTest::addColumn<int>("steps");
        QTest::addColumn<double>("speed");
        QTest::addColumn<double>("seconds");
        QTest::newRow("no steps") << 0 << 0.0 << 0.0;
        QTest::newRow("default speed") << 200 << 0.0 << 40.0;
        QTest::newRow("delay not a whole centisecond") << 300 << 3.0 << 100.0;
        QTest::newRow("several steps per frame") << 1001 << 200.0 << 5.0;
        QTest::newRow("maximum step count") << 1'000'000 << 0.0 << 60.0;
    }

    void gifDurationMatchesSpeed()
    {
        QFETCH(int, steps);
        QFETCH(double, speed);
        QFETCH(double, seconds);
        const std::vector<GifFrame> frames =
            scheduleGifFrames(steps, speed > 0 ? std::optional(speed) : std::nullopt).value();
        QVERIFY(frames.size() <= 301 && frames.front().step == 0 && frames.back().step == steps);
        int durationCs = -frames.back().delayCentiseconds;
        for (const GifFrame &frame : frames)
            durationCs += frame.delayCentiseconds;
        QVERIFY(std::abs(durationCs - 100 * seconds) <= 2);
    }

    void reportsWriteErrorAndPreservesFileOnCancel()
    {
        const QTemporaryDir directory;
        for (int format = 0; format < exportSuffixes().size(); ++format) {
            ExportRequest request = makeExportRequest(makeThreeRateScene(3), ExportFormat(format));
            request.figure.size = {400, 320};
            FullDiskDevice disk;
            QCOMPARE(writeExport(disk, request).error_or({}).message, "Disk full.");

            const QString path = directory.filePath("old");
            writeFile(path, "old");
            std::stop_source stop;
            const auto cancelMidway = [&](double fraction) {
                if (fraction > 0.4)
                    stop.request_stop();
            };
            QVERIFY(!exportToFile(path, request, {stop.get_token(), cancelMidway}));
            QCOMPARE(readFile(path), "old");
            QCOMPARE(QDir(directory.path()).entryList(QDir::Files | QDir::Hidden), {"old"});
        }
    }

    void cancelsDuringMultiStartAnalysis()
    {
        Scene scene = makeThreeRateScene();
        scene.view.plotKind = PlotKind::Basins;
        scene.view.multiStart.startCount = 100;
        ExportRequest request{.results = *computeRunSnapshot(compileScene(scene).value(), {})};
        std::stop_source stop;
        std::atomic<int> reportCount = 0;
        const auto cancelImmediately = [&](double) {
            ++reportCount;
            stop.request_stop();
        };
        QVERIFY(renderExportImage(request, {stop.get_token(), cancelImmediately}).isNull());
        QVERIFY(reportCount > 0);
    }

    void dialogExportMatchesDirectExport()
    {
        WindowFixture fixture(makeThreeRateScene());
        const QTemporaryDir directory;
        QSignalSpy statusSpy(&fixture.session, &Session::statusMessageRequested);
        fixture.pressKey(Qt::Key_E, Qt::ControlModifier | Qt::ShiftModifier);
        fixture.waitUntilIdle();
        QVERIFY(!fixture.findWidget<QLabel>("Preview")->pixmap().isNull());
        QVERIFY(!fixture.tryFindWidget("Steps a second"));
        auto *formatBox = fixture.findWidget<QComboBox>("What to export");
        selectComboItem(*formatBox, formatBox->findText("SVG", Qt::MatchContains));
        fixture.findWidget<QLineEdit>("Width")->selectAll();
        QTest::keyClicks(fixture.findWidget("Width"), "900");
        QTest::keyClick(formatBox, Qt::Key_Return);
        auto *fileDialog = fixture.window.findChild<QFileDialog *>();
        QVERIFY(fileDialog);
        acceptFileDialog(*fileDialog, directory.filePath("figure"));
        fixture.waitUntilIdle();

        QCOMPARE(statusSpy.value(0).value(0).toString(), "Exported figure.svg.");
        ExportRequest request = makeExportRequest(makeThreeRateScene(), ExportFormat::Svg);
        request.figure.size = {900, 750};
        QVERIFY(readFile(directory.filePath("figure.svg")) == exportToBytes(request));
    }

    void copiesImageAtCurrentStep()
    {
        WindowFixture fixture(makeThreeRateScene());
        fixture.session.playback().seek(7);
        fixture.pressKey(Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        fixture.waitUntilIdle();
        ExportRequest request = makeExportRequest(makeThreeRateScene(), ExportFormat::Png);
        request.figure.step = 7;
        QVERIFY(QGuiApplication::clipboard()->image() == renderExportImage(request));
    }

    void windowCancelsExportAndReportsFailure()
    {
        WindowFixture fixture(makeThreeRateScene(200));
        const QTemporaryDir directory;
        auto *exports = fixture.window.findChild<ExportActions *>();
        const ExportRequest request = makeExportRequest(fixture.scene(), ExportFormat::Gif);
        exports->saveToFile(directory.filePath("a.gif"), request);
        fixture.window.findChild<QProgressDialog *>()->findChild<QPushButton *>()->click();
        fixture.waitUntilIdle();
        QVERIFY(QDir(directory.path()).isEmpty() && !fixture.window.findChild<QMessageBox *>());

        exports->saveToFile(directory.filePath("missing/a.gif"), request);
        fixture.waitUntilIdle();
        QVERIFY(fixture.window.findChild<QMessageBox *>()->text().startsWith(
            "Nothing was exported.\n\nCannot save"));
    }
};

DOWNHILL_TEST(ExportTest)
#include "exporttest.moc"
