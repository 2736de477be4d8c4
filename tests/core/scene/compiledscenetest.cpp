#include "core/scene/compiledscene.h"
#include "tests/support/testing.h"

using namespace downhill;

class CompiledSceneTest : public QObject
{
    Q_OBJECT

    static Scene makeQuadraticScene()
    {
        const std::vector<RunOptions> runs{{.learningRate = 0.01}, {.learningRate = 0.05}};
        return {.formula = "x^2 + a y^2 + z^2", .sliders = {{"a", {9}}}, .start = {1, 2, 3}, .runs = runs};
    }

private slots:
    void reusesUnchangedComponents()
    {
        const CompiledScene original = compileScene(makeQuadraticScene()).value();
        Scene scene = makeQuadraticScene();
        scene.start = {5, 6, 3};
        scene.runs[0].learningRate = 0.02;
        scene.runs[1].method = "adam";
        const CompiledScene afterRunEdit = compileScene(scene, &original).value();
        QVERIFY(afterRunEdit.objective == original.objective && afterRunEdit.slice() == original.slice());
        QVERIFY(afterRunEdit.optimizers[0] == original.optimizers[0] &&
                afterRunEdit.optimizers[1] != original.optimizers[1]);

        scene.sliders["a"].value = 1;
        const CompiledScene afterSliderEdit = compileScene(scene, &afterRunEdit).value();
        QVERIFY(afterSliderEdit.formula == original.formula);
        QCOMPARE(computeRuns(afterSliderEdit)[0]->value(0), 25 + 36 + 9);
    }

    void sliceUsesValidVariableIndices()
    {
        Scene scene = makeQuadraticScene();
        scene.view.horizontal = 2;
        QVERIFY((compileScene(scene).value().slice() == Slice{{1, 0, 0}, 2, 1}));
        scene.view.horizontal = 7;
        scene.view.vertical = 0;
        QVERIFY((compileScene(scene).value().slice() == Slice{{0, 0, 3}, 0, 1}));
    }

    void errorIdentifiesInvalidInput()
    {
        const auto findInvalidInput = [](const std::function<void(Scene &)> &edit) {
            Scene scene = makeQuadraticScene();
            edit(scene);
            return compileScene(scene).error_or({}).inputId;
        };
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.formula += '('; }), InputId::Formula);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.sliders.clear(); }), InputId::Slider);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.start[1] = INFINITY; }), InputId::Start);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.runs[1].start = Point{1}; }), InputId::Start);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.runs[1].learningRate = NAN; }), InputId::Rate);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.runs.clear(); }), InputId::Rate);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.runs[0].styleIndex = 12; }), InputId::Rate);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.criteria.maxSteps = 1'000'001; }), InputId::Steps);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.criteria.tolerance = -1; }), InputId::Tolerance);
        QCOMPARE(findInvalidInput([](Scene &scene) { scene.view.y = {-1e308, 1e308}; }), InputId::View);
    }

    void canceledTaskReturnsNoRuns()
    {
        std::stop_source source;
        source.request_stop();
        QVERIFY(computeRuns(compileScene(makeQuadraticScene()).value(), {source.get_token()}).empty());
    }
};

DOWNHILL_TEST(CompiledSceneTest)
#include "compiledscenetest.moc"
