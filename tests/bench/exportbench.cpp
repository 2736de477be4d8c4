// Times each export format at two sizes. The baseline is the format's encoder alone, or the smaller export,
// so the ratios show overhead and superlinear scaling.
#include "core/serialization/examples.h"
#include "tests/bench/bench.h"
#include "tests/bench/inputs.h"
#include "ui/export/export.h"
#include "ui/export/figure.h"

#include <QBuffer>

namespace downhill::bench {
namespace {

ExportRequest makeSceneRequest(ExportFormat format, const Scene &scene)
{
    return {format, SceneDocument{.scene = scene}, *computeRunSnapshot(compileScene(scene).value(), {})};
}

// Noise keeps the painters from culling duplicate iterates.
ExportRequest makeNoisyExportRequest(ExportFormat format, int stepCount)
{
    return makeSceneRequest(format, withGradientNoise(findExample("himmelblau")->scene, stepCount, 20));
}

ExportRequest makeHandoutExportRequest(int pageCount)
{
    const LessonPage page{"A page", QString("Some words on $x^2$. ").repeated(20),
                          findExample("himmelblau")->scene};
    return {ExportFormat::Pdf, Lesson{"A lesson", {}, std::vector(pageCount, page)}};
}

double measureExportMs(const ExportRequest &request, double *megabytes = nullptr)
{
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    const double elapsedMs = measureMs([&] {
        if (auto result = writeExport(buffer, request); !result)
            qFatal("%s", qUtf8Printable(result.error().message));
    });
    if (megabytes)
        *megabytes = double(buffer.size()) / 1e6;
    return elapsedMs;
}

void benchExportScaling(Report &report)
{
    using enum ExportFormat;
    const auto benchScaling = [&](const QString &label, int smallSize,
                                  const std::function<ExportRequest(int)> &makeRequest) {
        const ExportRequest smallRequest = makeRequest(smallSize);
        const double baselineMs = std::min(measureExportMs(smallRequest), measureExportMs(smallRequest));
        report.reportSlowdown(label.arg(10 * smallSize), measureExportMs(makeRequest(10 * smallSize)),
                              "1/10 of the size", baselineMs, 15);
    };
    const int baseSize = report.isQuick() ? 1000 : 100'000;
    for (const ExportFormat format : {Png, Svg, Pdf, Csv})
        benchScaling(exportSuffixes()[int(format)] + ", %1 steps", baseSize,
                     [&](int stepCount) { return makeNoisyExportRequest(format, stepCount); });
    for (const ExportFormat format : {Python, Downhill})
        benchScaling(
            exportSuffixes()[int(format)] + ", %1 rows", std::max(baseSize, 10'000),
            [&](int rowCount) { return makeSceneRequest(format, makeSceneWithRows("a x + b", rowCount)); });
    benchScaling("gif, %1 steps", report.isQuick() ? 3 : 50,
                 [](int stepCount) { return makeNoisyExportRequest(Gif, stepCount); });
    benchScaling("handout, %1 pages", report.isQuick() ? 1 : 5, makeHandoutExportRequest);
}

void benchImageExports(Report &report)
{
    for (const QSize size :
         {defaultImageSize(ExportFormat::Png), report.isQuick() ? QSize(2560, 1600) : QSize(7680, 4800)}) {
        ExportRequest request = makeNoisyExportRequest(ExportFormat::Png, 200);
        request.figure.size = size;
        const QImage image = renderExportImage(request);
        QBuffer buffer;
        report.reportSlowdown(QString("png, %1×%2").arg(size.width()).arg(size.height()),
                              measureExportMs(request), "Qt's encoder alone",
                              measureMs([&] { image.save(&buffer, "PNG"); }), 3);
    }
    double megabytes = 0;
    measureExportMs(makeNoisyExportRequest(ExportFormat::Gif, 50), &megabytes);
    report.reportUpperBound("gif, 50 steps", megabytes, "MB", 2);
}

[[maybe_unused]] const bool isExportsRegistered = registerBenchmark("exports", [](Report &report) {
    benchImageExports(report);
    benchExportScaling(report);
});

} // namespace
} // namespace downhill::bench
