// Checks a lesson's text against computed results. Each check quotes a phrase and supplies the values of its
// numbers. Unchecked numbers, questions and challenges are failures. Definitions of the form $f(x) = …$ or
// $f'(x) = …$ are compared with the page's objective automatically.
#pragma once

#include "core/lessons/lesson.h"
#include "core/scene/compiledscene.h"

namespace downhill {

// Measurements of a scene's runs. `run` is a run index, `n` a step index and `d` a variable index.
class SceneMetrics
{
public:
    using Edit = std::function<void(Scene &)>;

    explicit SceneMetrics(const Scene &scene);

    const Scene &scene() const { return m_compiledScene.scene; }
    const CompiledScene &compiledScene() const { return m_compiledScene; }
    const std::vector<RunPtr> &runs() const { return m_runs; }

    // Each returns the metrics of a modified copy of the scene. Run options apply to the first run.
    SceneMetrics withEdit(const Edit &edit) const;
    SceneMetrics withRate(double rate) const;
    SceneMetrics withMaxSteps(int maxSteps) const;
    SceneMetrics withMomentum(double rate, double beta) const;
    SceneMetrics withStart(const Point &start) const;
    SceneMetrics withMaximize() const;

    double x(int n, int run = 0) const { return m_runs[run]->point(n)[0]; }
    double y(int n, int run = 0) const { return m_runs[run]->point(n)[1]; }
    double f(int n, int run = 0) const { return m_runs[run]->value(n); }
    double gradientX(int n) const { return m_runs[0]->gradient(n)[0]; }
    double gradientY(int n) const { return m_runs[0]->gradient(n)[1]; }
    double stepLength(int n) const { return m_runs[0]->stepLength(n); }
    int stepCount(int run = 0) const { return m_runs[run]->lastStep(); }
    double finalCoordinate(int run = 0, int d = 0) const { return m_runs[run]->point(stepCount(run))[d]; }
    double finalValue(int run = 0) const { return f(stepCount(run), run); }
    OutcomeKind outcome(int run = 0) const { return m_runs[run]->outcome.kind; }
    double rate(int run = 0) const { return scene().runs[run].learningRate; }
    double scheduledRate(int n, int run = 0) const; // includes the schedule's factor
    double sumRates() const;
    double beta(int run = 0) const;
    double maxStableRate(int run = 0) const { return m_runs[run]->outcome.maxStableRate.value_or(NAN); }

    double contractionFactor(int run = 0) const; // the error's ratio per step, on a 1-D quadratic
    double computeRateForFactor(double factor) const { return (1 - factor) / maxCurvature(); }
    int findClosestStep(double targetX) const;
    double findMinX(int firstStep) const;
    double findMaxX(int firstStep) const;
    double computeMeanTailStep(int run) const; // the mean length of the last 40 steps
    int findMinStepCount() const;              // over a sweep of rates
    bool hasOrthogonalSteps(int run) const;
    bool hasSameTrajectory(const SceneMetrics &other) const;

    double evaluate(const Point &point) const;
    std::vector<double> computeCurvatures() const; // the Hessian's eigenvalues at the start, by magnitude
    double maxCurvature() const { return computeCurvatures().back(); }
    double minCurvature() const { return computeCurvatures().front(); }
    double findMinimizerInView() const; // 1-D only
    int countMinimaInView() const;
    int dimension() const { return m_compiledScene.objective->dimension(); }
    int degree() const; // the highest exponent in the formula
    int sampleCount() const { return m_compiledScene.objective->sampleCount(); }
    int epochLength(int run) const;

private:
    CompiledScene m_compiledScene;
    std::vector<RunPtr> m_runs;
};

// The inherited metrics describe the current page's scene.
class LessonTextChecker : public SceneMetrics
{
public:
    explicit LessonTextChecker(const Lesson &lesson);

    void beginPage(const QString &title); // `title` must be the next page's

    // A number in a phrase must be exact, unless it has a decimal point and at least three significant
    // digits, or the phrase contains "about": then it may be rounded.
    struct Value
    {
        Value(auto value) : number(double(value)) {}
        double number;
    };
    void expectNumbers(const QString &phrase, std::initializer_list<Value> values);
    void expectTrue(const QString &phrase, bool condition);
    void expectAnswer(OutcomeKind kind);
    void expectSolution(const Edit &edit);

    const Challenge &challenge() const { return *page().challenge; }
    const SceneMetrics &solution() const { return *m_solution; }
    SceneMetrics previousPage() const { return SceneMetrics(m_lesson.pages[m_pageIndex - 1].scene); }

    QStringList finish(); // returns the failure messages

private:
    const LessonPage &page() const { return m_lesson.pages[m_pageIndex]; }
    void endPage();
    void checkFormulas();
    void expect(bool condition, const QString &message);

    const Lesson &m_lesson;
    int m_pageIndex = -1;
    QString m_pageText;
    QString m_uncheckedText; // m_pageText without the checked phrases
    bool m_isAnswerChecked = false;
    std::optional<SceneMetrics> m_solution;
    QStringList m_failures;
};

} // namespace downhill
