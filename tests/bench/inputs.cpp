#include "tests/bench/inputs.h"

#include "core/base/random.h"
#include "core/optimizer/method.h"
#include "core/parser/formula.h"
#include "core/serialization/jsonwriter.h"
#include "core/serialization/scenefile.h"

#include <QFile>
#include <QTemporaryDir>

#include <cmath>

namespace downhill::bench {

Scene makeTypicalScene()
{
    return {.formula = "sin(x + y) + (x - y)^2/4 + cos(2x)/2 + x^2/10",
            .start = {2.5, -1.5},
            .runs = {{.learningRate = 0.01},
                     {.learningRate = 0.05, .styleIndex = 1},
                     {.learningRate = 0.2, .styleIndex = 2}}};
}

Scene withGradientNoise(Scene scene, int stepCount, double deviation)
{
    scene.criteria = {stepCount, 0};
    for (RunOptions &run : scene.runs)
        run.noiseDeviation = deviation;
    return scene;
}

Scene makeSceneWithSteps(int stepCount)
{
    return withGradientNoise(makeTypicalScene(), stepCount, 2);
}

// Takes the methods in reverse order, so that the line-search methods come first.
Scene makeSceneWithMethods(int runCount)
{
    Scene scene = makeTypicalScene();
    scene.criteria.tolerance = 0;
    scene.runs.clear();
    for (int i = 0; i < runCount; ++i)
        scene.runs.push_back(
            {.learningRate = 0.05, .method = methods()[methods().size() - 1 - i].id, .styleIndex = i});
    return scene;
}

Scene makeSceneWithFormulaLength(int maxLength)
{
    Scene scene = makeTypicalScene();
    scene.formula = "x^2/9 + y^2/7";
    for (int i = 2;; ++i) {
        const QString term = QString(i % 2 == 0 ? " + sin(x + y/%1)/%1" : " - exp(-(x - y/%1)^2)/%1").arg(i);
        if (scene.formula.size() + term.size() > maxLength)
            return scene;
        scene.formula += term;
    }
}

Scene makeSceneWithVariables(int variableCount)
{
    Scene scene = makeTypicalScene();
    scene.formula = "cos(x1)";
    scene.start = {2};
    for (int i = 2; i <= variableCount; ++i) {
        scene.formula += QString(" + (x%1 - sin(x%2))^2").arg(i).arg(i - 1);
        scene.start.push_back(1 + i % 3);
    }
    return scene;
}

Scene makeSceneWithRows(const QString &model, int rowCount)
{
    DataSet data;
    for (int i = 0; i < rowCount; ++i) {
        data.x.push_back(6 * randomUniform(1, i, 0) - 3);
        data.y.push_back(std::tanh(data.x.back()) + 0.2 * randomGaussian(1, i, 1));
    }
    Scene scene = makeTypicalScene();
    scene.formula = model;
    scene.fit = FitOptions{.data = std::make_shared<DataSet>(std::move(data))};
    scene.start.assign(parseModel(model).value().variables.size(), -1);
    scene.view.layout = PlotLayout::Overlay;
    return scene;
}

QByteArray formatDataAsCsv(const DataSet &data)
{
    QByteArray csv = "x,y\n";
    for (size_t i = 0; i < data.x.size(); ++i) {
        appendNumber(csv, data.x[i]);
        appendNumber(csv += ',', data.y[i]);
        csv += '\n';
    }
    return csv;
}

QString makeTemporaryPath(const QString &name)
{
    static const QTemporaryDir directory;
    return directory.filePath(name);
}

QString writeTemporaryFile(const QString &name, const QByteArray &bytes)
{
    QFile file(makeTemporaryPath(name));
    if (!file.open(QIODevice::WriteOnly) || file.write(bytes) != bytes.size())
        qFatal("Cannot write %s", qUtf8Printable(file.fileName()));
    return file.fileName();
}

QString writeTemporaryScene(const Scene &scene)
{
    const QString path = makeTemporaryPath("input.downhill");
    if (const Expected<> result = saveSceneFile(path, SceneDocument{.scene = scene}); !result)
        qFatal("%s", qUtf8Printable(result.error().message));
    return path;
}

} // namespace downhill::bench
