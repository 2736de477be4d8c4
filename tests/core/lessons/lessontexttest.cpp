// Checks the statements in the built-in lessons against computed results. See lessontextchecker.h.
#include "core/serialization/builtinlessons.h"
#include "tests/core/lessons/lessontextchecker.h"
#include "tests/support/testing.h"

namespace downhill {
namespace lessonchecks {

using enum OutcomeKind;

void checkWithoutCalculus(LessonTextChecker &page)
{
    page.beginPage("The cost of a battery");
    page.expectNumbers("makes 2 crates", {page.x(0)});
    page.expectNumbers("costs 14", {page.f(0)});

    page.beginPage("Try the neighbours");
    page.expectNumbers("At 1 the cost is 17.25", {page.x(0) - page.rate(), page.evaluate({1})});
    page.expectNumbers("At 3 it is 11.25", {page.x(1), page.f(1)});
    page.expectNumbers("After 6 steps it makes 8 crates", {page.stepCount(), page.finalCoordinate()});
    page.expectNumbers("cost of 5", {page.finalValue()});
    page.expectNumbers("cost 5.25", {page.evaluate({7})});
    page.expectTrue("so it stays", page.evaluate({9}) == page.evaluate({7}));

    page.beginPage("From the other side");
    page.expectNumbers("starts at 14 crates", {page.x(0)});
    page.expectNumbers("At 8 again", {page.finalCoordinate()});

    page.beginPage("Bigger strides");
    page.expectAnswer(Stalled);
    page.expectNumbers("it is 5", {page.rate()});
    page.expectNumbers("the start at 2", {page.x(0)});
    page.expectNumbers("now 7", {page.x(1)});
    page.expectNumbers("stops at 7", {page.finalCoordinate()});
    page.expectNumbers("2 and 12",
                       {page.finalCoordinate() - page.rate(), page.finalCoordinate() + page.rate()});

    page.beginPage("Pick a stride");
    page.expectSolution([](Scene &scene) { scene.runs[0].learningRate = 3; });
    page.expectNumbers("1 needs 6 steps", {page.rate(), page.stepCount()});
    page.expectNumbers("at most 2 steps", {page.challenge().maxSteps});
    page.expectNumbers("6 crates long", {page.finalCoordinate() - page.x(0)});
}

void checkSlopeAndStep(LessonTextChecker &page)
{
    page.beginPage("The tangent points the way");
    page.expectNumbers("at 5 the slope is 6", {page.x(0), page.gradientX(0)});

    page.beginPage("One step");
    page.expectNumbers("$x$ is 5, the slope is 6 and $α$ is 0.25",
                       {page.x(0), page.gradientX(0), page.rate()});
    page.expectNumbers("$5 - 0.25 × 6 = 3.5$", {page.x(0), page.rate(), page.gradientX(0), page.x(1)});
    page.expectNumbers("from 5 to −1.75", {page.f(0), page.f(1)});

    page.beginPage("A negative slope");
    page.expectNumbers("start at −1, where the slope is −6", {page.x(0), page.gradientX(0)});
    page.expectNumbers("rate, 0.25", {page.rate()});
    page.expectNumbers("$-1 + 0.25 × 6 = 0.5$", {page.x(0), page.rate(), -page.gradientX(0), page.x(1)});

    page.beginPage("Why the steps shrink");
    page.expectNumbers("to 5", {page.x(0)});
    page.expectNumbers("At 2, where the slope is 0",
                       {page.finalCoordinate(), page.gradientX(page.stepCount())});
    page.expectNumbers("6, 3, 1.5", {page.gradientX(0), page.gradientX(1), page.gradientX(2)});
    page.expectNumbers("1.5, 0.75, 0.375", {page.stepLength(1), page.stepLength(2), page.stepLength(3)});

    page.beginPage("When to stop");
    page.expectSolution([](Scene &scene) { scene.runs[0].learningRate = 0.4; });
    page.expectNumbers("here 0.000001", {page.scene().criteria.tolerance});
    page.expectNumbers("rate of 0.05", {page.rate()});
    page.expectNumbers("takes 149 steps", {page.stepCount()});
    page.expectNumbers("at most 15 steps", {page.challenge().maxSteps});
}

void checkChoosingARate(LessonTextChecker &page)
{
    page.beginPage("A timid rate");
    page.expectNumbers("is at −2.5", {page.withRate(0.3).finalCoordinate()});
    page.expectNumbers("start at −6.5", {page.x(0)});
    page.expectNumbers("50 steps", {page.scene().criteria.maxSteps});
    page.expectNumbers("$α = 0.01$", {page.rate()});
    page.expectNumbers("to −3.96", {page.finalCoordinate()});
    page.expectNumbers("2% of the gap", {100 * (1 - page.contractionFactor())});
    page.expectNumbers("about 790 steps", {page.withMaxSteps(2000).stepCount()});

    page.beginPage("Bolder rates");
    page.expectNumbers("0.01, 0.1 and 0.3", {page.rate(0), page.rate(1), page.rate(2)});
    page.expectNumbers("0.98, 0.8 and 0.4",
                       {page.contractionFactor(0), page.contractionFactor(1), page.contractionFactor(2)});
    page.expectTrue("second run is nearly there",
                    page.outcome(1) == Unfinished &&
                        std::abs(page.finalCoordinate(1) - page.finalCoordinate(2)) < 1e-3);
    page.expectNumbers("settles in 18 steps", {page.stepCount(2)});

    page.beginPage("Overshooting");
    page.expectNumbers("$α = 0.9$", {page.rate()});
    page.expectNumbers("is −8", {page.gradientX(0)});
    page.expectNumbers("is 7.2 long", {page.stepLength(1)});
    page.expectNumbers("to 0.7", {page.x(1)});
    page.expectNumbers("50 steps", {page.stepCount()});
    page.expectNumbers("factor is −0.8", {page.contractionFactor()});
    page.expectNumbers("no closer than a rate of 0.1",
                       {page.computeRateForFactor(-page.contractionFactor())});

    page.beginPage("On the edge");
    page.expectAnswer(Oscillating);
    page.expectNumbers("$α = 1$", {page.rate()});
    page.expectNumbers("from −6.5 to 1.5", {page.x(0), page.x(1)});
    page.expectNumbers("height of 15.75", {page.f(1)});
    page.expectTrue("equal and opposite slopes", page.gradientX(1) == -page.gradientX(0));
    page.expectNumbers("back to −6.5", {page.x(2)});
    page.expectNumbers("factor is −1", {page.contractionFactor()});

    page.beginPage("Over the edge");
    page.expectAnswer(Diverged);
    page.expectNumbers("$α = 1.1$", {page.rate()});
    page.expectNumbers("factor is −1.2", {page.contractionFactor()});
    page.expectNumbers("after 50 steps $x$ is about −36,400", {page.stepCount(), page.finalCoordinate()});

    page.beginPage("The whole story");
    page.expectNumbers("$1 - αc$", {page.contractionFactor() + page.rate() * page.maxCurvature()});
    page.expectNumbers("$c = 2$", {page.maxCurvature()});
    page.expectNumbers("below $2/c$", {page.maxStableRate(5) * page.maxCurvature()});

    page.beginPage("The best rate");
    page.expectSolution([](Scene &scene) { scene.runs[0].learningRate = 0.5; });
    page.expectNumbers("at most 5 steps", {page.challenge().maxSteps});
    page.expectNumbers("$1 - 2α$",
                       {page.contractionFactor() + page.rate() * page.maxCurvature(), page.maxCurvature()});
    page.expectNumbers("0.5 the factor is 0",
                       {page.computeRateForFactor(0), page.withRate(0.5).contractionFactor()});
    page.expectTrue("a single step does it", page.withRate(0.5).stepCount() == 1);

    page.beginPage("A sharper valley");
    page.expectAnswer(Diverged);
    page.expectNumbers("curvature is 10", {page.maxCurvature()});
    page.expectNumbers("$α = 0.3$", {page.rate()});
    page.expectNumbers("$2/10 = 0.2$", {page.maxStableRate() * page.maxCurvature(), page.maxCurvature(),
                                        page.maxStableRate()});
}

void checkWhichMinimum(LessonTextChecker &page)
{
    page.beginPage("More than one valley");
    page.expectNumbers("start at 6 with a rate of 0.2", {page.x(0), page.rate()});
    page.expectNumbers("ten steps", {page.stepCount()});
    page.expectNumbers("At 3.728", {page.finalCoordinate()});
    page.expectNumbers("minimum at 3.701", {page.withMaxSteps(200).finalCoordinate()});

    page.beginPage("Can it jump out?");
    page.expectAnswer(Oscillating);
    page.expectNumbers("start at 6", {page.x(0)});
    page.expectNumbers("rate of 1.5", {page.rate()});
    page.expectNumbers("stays between about 2.6 and 4.2", {page.findMinX(2), page.findMaxX(2)});
    page.expectNumbers("rates below 1.13", {page.maxStableRate()});

    page.beginPage("A different start");
    page.expectNumbers("rate of 0.2", {page.rate()});
    page.expectNumbers("start at 7", {page.x(0)});
    page.expectNumbers("At 9.64, where $f$ is −10.04", {page.finalCoordinate(), page.finalValue()});
    page.expectNumbers("down to −1.53", {page.withStart({6}).finalValue()});
    page.expectNumbers("takes 236 steps", {page.stepCount()});

    page.beginPage("Find the divide");
    page.expectSolution([](Scene &scene) { scene.start = {6.6}; });
    page.expectNumbers("at 6 and at 7", {page.x(0), page.x(0) + 1});
    page.expectTrue("end in different valleys",
                    page.withStart({7}).finalCoordinate() - page.finalCoordinate() > 5);
    page.expectNumbers("at 6.557", {page.withMaximize().finalCoordinate()});
    page.expectTrue("Starts a hair apart on either side of it",
                    page.withStart({6.55}).finalCoordinate() < 4 &&
                        page.withStart({6.56}).finalCoordinate() > 9);

    page.beginPage("Many starts");
    page.expectNumbers("40 starts", {page.scene().view.multiStart.startCount});
    page.expectTrue("further right, this function has deeper valleys still",
                    page.withRate(0.02).withStart({15}).finalValue() < page.withStart({7}).finalValue());

    page.beginPage("Basins");
    page.expectNumbers("Above about 0.21", {page.withRate(0.25).withStart({9.6}).maxStableRate()});

    page.beginPage("Basins on a map");
    page.expectNumbers("four minima", {page.countMinimaInView()});
}

void checkWhenItFails(LessonTextChecker &page)
{
    page.beginPage("The chord test");

    page.beginPage("Not convex");
    page.expectTrue("the curve rises above the chord",
                    page.evaluate({0}) > std::max(page.evaluate({-1.2}), page.evaluate({1.3})));
    page.expectNumbers("At 1.32", {page.finalCoordinate()});
    page.expectNumbers("at about −1.49", {page.withStart({-2}).finalCoordinate()});

    page.beginPage("A corner");
    page.expectAnswer(Oscillating);
    page.expectNumbers("1 on the right and −1 on the left", {page.gradientX(0), page.gradientX(4)});
    page.expectNumbers("start at 1 with a rate of 0.3", {page.x(0), page.rate()});
    page.expectNumbers("is 0.3 long", {page.stepLength(20)});
    page.expectNumbers("between 0.1 and −0.2", {page.x(3), page.x(4)});

    page.beginPage("A cusp");
    page.expectNumbers("Step 12 lands at about −0.03", {page.findClosestStep(0), page.x(12)});
    page.expectNumbers("out to 0.182", {page.x(13)});

    page.beginPage("A jump");
    page.expectNumbers("by 2", {page.evaluate({0})});
    page.expectNumbers("at $x = 1$", {page.findMinimizerInView()});
    page.expectNumbers("At 0, where $f$ is 2", {page.finalCoordinate(), page.finalValue()});
    page.expectNumbers("down to 1.51", {page.f(4)});

    page.beginPage("A flat spot");
    page.expectNumbers("start at 0.5 with a rate of 0.3", {page.x(0), page.rate()});
    page.expectNumbers("up to about 0", {page.finalCoordinate()});
    page.expectNumbers("after about 1,900 steps", {page.stepCount()});
    const SceneMetrics unbounded = page.withRate(0.7);
    page.expectNumbers("rate of 0.7", {(page.x(0) - unbounded.x(1)) / page.gradientX(0)});
    page.expectTrue("hop over the flat spot and fall for ever", unbounded.outcome() == Unbounded);

    page.beginPage("A saddle");
    page.expectNumbers("at (1.5, 0)", {page.x(0), page.y(0)});
    page.expectNumbers("At (0, 0)", {page.finalCoordinate(), page.finalCoordinate(0, 1)});
    page.expectTrue("a **saddle**", page.outcome() == Saddle);

    page.beginPage("Off the saddle");
    page.expectSolution([](Scene &scene) { scene.start[1] = 0.001; });
    page.expectNumbers("$y = 0.001$", {page.solution().y(0)});

    page.beginPage("A plateau");
    page.expectAnswer(Plateau);
    page.expectNumbers("at 0", {page.withStart({1}).finalCoordinate()});
    page.expectNumbers("start at 4.5", {page.x(0)});
    page.expectNumbers("about 0.00000001", {page.gradientX(0)});
    page.expectTrue("stops at once", page.stepCount() == 0);
}

void checkTwoVariables(LessonTextChecker &page)
{
    page.beginPage("A landscape");

    page.beginPage("The same, from above");
    page.expectNumbers("At (0, 0)", {page.finalCoordinate(), page.finalCoordinate(0, 1)});

    page.beginPage("The gradient");
    page.expectNumbers("(−3, 1) it is (−6, 4)", {page.x(0), page.y(0), page.gradientX(0), page.gradientY(0)});

    page.beginPage("One step in a ravine");
    page.expectNumbers("(−5, 2) the gradient is (−10, 36)",
                       {page.x(0), page.y(0), page.gradientX(0), page.gradientY(0)});
    page.expectNumbers("rate is 0.1", {page.rate()});
    page.expectNumbers("At (−4, −1.6)", {page.x(1), page.y(1)});
    page.expectNumbers("1 along the ravine, but 3.6 across", {page.x(1) - page.x(0), page.y(0) - page.y(1)});

    page.beginPage("The zig-zag");
    page.expectNumbers("18 across the ravine and 2 along", {page.maxCurvature(), page.minCurvature()});
    page.expectNumbers("0.02", {page.rate(0)});
    page.expectNumbers("0.1", {page.rate(1)});

    page.beginPage("The walls set the limit");
    page.expectAnswer(Diverged);
    page.expectNumbers("below 1", {2 / page.minCurvature()});
    page.expectNumbers("$α = 0.12$", {page.rate()});
    page.expectNumbers("below $2/18 ≈ 0.111$", {page.maxStableRate() * page.maxCurvature(),
                                                page.maxCurvature(), page.maxStableRate()});

    page.beginPage("The best compromise");
    page.expectSolution([](Scene &scene) { scene.runs[0].learningRate = 0.095; });
    page.expectNumbers("at most 80 steps", {page.challenge().maxSteps});
    page.expectNumbers("limit of 0.111", {2 / page.maxCurvature()});
    page.expectNumbers("about 70 steps", {page.findMinStepCount()});
}

void checkBetterSteps(LessonTextChecker &page)
{
    page.beginPage("A decaying rate");
    page.expectNumbers("by 0.9", {page.scheduledRate(1, 1) / page.scheduledRate(0, 1)});
    page.expectNumbers("never gets closer than 0.1", {page.x(page.findClosestStep(0))});
    page.expectTrue("closes in on the corner", std::abs(page.finalCoordinate(1)) < 1e-3);

    page.beginPage("Decaying too fast");
    page.expectNumbers("starts at 0.1", {page.rate()});
    page.expectNumbers("by 0.5", {page.scheduledRate(1) / page.scheduledRate(0)});
    page.expectNumbers("from 4 to 3.2", {page.x(0), page.x(1)});
    page.expectNumbers("stalls at 2.60", {page.finalCoordinate()});
    page.expectNumbers("add up to just 0.2", {page.sumRates()});

    page.beginPage("Line search");
    page.expectTrue("Each turn is a right angle", page.hasOrthogonalSteps(1));
    page.expectNumbers("takes 57 steps, against 93", {page.stepCount(1), page.stepCount(0)});

    page.beginPage("Momentum");
    page.expectNumbers("here 0.7", {page.beta(1)});
    page.expectNumbers("takes 99 steps, not 530", {page.stepCount(1), page.stepCount(0)});

    page.beginPage("Tune the momentum");
    page.expectSolution([](Scene &scene) { scene.runs[0].hyperparameters["beta"] = 0.7; });
    page.expectNumbers("$β = 0.95$", {page.beta()});
    page.expectNumbers("at most 120 steps", {page.challenge().maxSteps});

    page.beginPage("Nesterov");
    page.expectNumbers("$β = 0.9$", {page.beta(1)});
    page.expectNumbers("takes 200 steps where momentum takes 312", {page.stepCount(1), page.stepCount(0)});

    page.beginPage("AdaGrad");
    page.expectNumbers("(−10, 70)", {page.gradientX(0), page.gradientY(0)});
    page.expectNumbers("$α = 1$", {page.rate()});
    page.expectNumbers("At (−4, 0.4)", {page.x(1), page.y(1)});
    page.expectNumbers("move by 1", {page.x(1) - page.x(0)});

    page.beginPage("RMSprop");
    page.expectNumbers("$α = 0.08$", {page.rate(1)});
    page.expectNumbers("settles in 144 steps", {page.stepCount(1)});
    page.expectNumbers("After 300", {page.stepCount(0)});
    page.expectNumbers("reached $x$ = −2.64", {page.finalCoordinate(0)});

    page.beginPage("Adam");
    page.expectNumbers("factor of 10", {page.rate(1) / page.rate(0)});
    page.expectNumbers("take 324 and 279 steps", {page.stepCount(0), page.stepCount(1)});
    page.expectTrue("well-tuned momentum beats it here", page.withMomentum(0.015, 0.7).stepCount() <
                                                             std::min(page.stepCount(0), page.stepCount(1)));

    page.beginPage("Your turn");
    page.expectSolution([](Scene &scene) {
        scene.runs[0].method = "momentum";
        scene.runs[0].hyperparameters["beta"] = 0.95;
    });
    page.expectNumbers("at (1, 1)", {page.solution().withMaxSteps(5000).finalCoordinate(),
                                     page.solution().withMaxSteps(5000).finalCoordinate(0, 1)});
    page.expectTrue("is still far off",
                    std::hypot(page.finalCoordinate() - 1, page.finalCoordinate(0, 1) - 1) > 0.3);
    page.expectNumbers("within 0.05", {page.challenge().goalRadius});
    page.expectNumbers("at most 500 steps", {page.challenge().maxSteps});
}

void checkClimbing(LessonTextChecker &page)
{
    page.beginPage("The wrong way");
    page.expectAnswer(Unbounded);
    page.expectNumbers("start at 2", {page.x(0)});

    page.beginPage("Gradient ascent");
    page.expectNumbers("price of 3, for a profit of 9", {page.finalCoordinate(), page.finalValue()});

    page.beginPage("Turn it over");
    page.expectTrue("exactly the same steps", page.hasSameTrajectory(page.previousPage()));
    page.expectNumbers("settles at 3", {page.finalCoordinate()});
    page.expectNumbers("to −9", {page.finalValue()});

    page.beginPage("The same limits");
    page.expectAnswer(Oscillating);
    page.expectNumbers("curvature of −2", {page.maxCurvature()});
    page.expectNumbers("$α = 1$", {page.rate()});
    page.expectNumbers("from 0 to 6", {page.x(0), page.x(1)});
    page.expectNumbers("rates below 1", {page.maxStableRate()});

    page.beginPage("The higher hill");
    page.expectSolution([](Scene &scene) { scene.start = {0.5}; });
    page.expectNumbers("height of about 2", {page.finalValue()});
    page.expectNumbers("height here is about 3", {page.solution().finalValue()});
}

void checkLearningACurve(LessonTextChecker &page)
{
    page.beginPage("How wrong is a curve?");
    page.expectNumbers("from −3 to 3",
                       {page.scene().fit->targetInterval.low, page.scene().fit->targetInterval.high});
    page.expectNumbers("$a$ = 0.346", {page.finalCoordinate()});
    page.expectNumbers("loss is 0.989", {page.finalValue()});

    page.beginPage("A curve that can bend");
    page.expectNumbers("$a x + b x^3$", {page.degree()});
    page.expectNumbers("falls to 0.0178", {page.finalValue()});
    page.expectNumbers("takes about 2,800 steps", {page.stepCount()});

    page.beginPage("Six numbers to learn");
    page.expectAnswer(Diverged);
    page.expectNumbers("Six numbers", {page.dimension()});
    page.expectNumbers("of degree 5", {page.degree()});
    page.expectNumbers("0.001", {page.rate()});
    page.expectNumbers("$x^5$ is 243",
                       {page.degree(), std::pow(page.scene().fit->targetInterval.high, page.degree())});
    page.expectNumbers("rates below 0.0000305", {page.maxStableRate()});
    page.expectNumbers("about 33 times that", {page.rate() / page.maxStableRate()});

    page.beginPage("A safe rate");
    page.expectAnswer(Unfinished);
    page.expectNumbers("$α = 0.00003$", {page.rate()});
    page.expectNumbers("5,000 steps", {page.scene().criteria.maxSteps});
    page.expectNumbers("starts at 5.02", {page.f(0)});
    page.expectNumbers("is still 1.74", {page.finalValue()});
    page.expectNumbers("about 40,000 times", {page.maxCurvature() / page.minCurvature()});

    page.beginPage("Clipping");
    page.expectNumbers("here at 1", {page.scene().runs[0].clipNorm});
    page.expectNumbers("rate of 0.001", {page.rate()});
    page.expectNumbers("After 100,000 steps", {page.stepCount()});
    page.expectNumbers("about 0.008", {page.finalValue()});
    page.expectTrue("it never settles",
                    !isConverged(page.outcome()) && page.stepLength(page.stepCount()) > 0.99 * page.rate());

    page.beginPage("Bring in momentum");
    page.expectSolution([](Scene &scene) { scene.runs[0].hyperparameters["beta"] = 0.99; });
    page.expectNumbers("$β = 0.7$", {page.beta()});
    page.expectNumbers("below 0.0001 within 3,000 steps",
                       {*page.challenge().valueThreshold, page.challenge().maxSteps});
    // On a constant slope, step n is 1 + β + … + βⁿ⁻¹ times the first.
    const auto ramp = SceneMetrics({.formula = "x", .start = {0}, .runs = {{}}}).withMomentum(1, 0.9);
    page.expectNumbers("$β = 0.9$ remembers about 10 steps",
                       {ramp.stepLength(2) - 1, ramp.stepLength(ramp.stepCount())});
    page.expectNumbers("about 100", {1 / (1 - page.solution().beta())});

    page.beginPage("What it learned");
    page.expectNumbers("$β = 0.99$", {page.beta()});
    page.expectNumbers("about 3,000 steps", {page.stepCount()});
    page.expectNumbers("loss of 0.0000613", {page.finalValue()});
    page.expectNumbers("$0.9906x - 0.157x^3 + 0.00585x^5$",
                       {page.finalCoordinate(0, 1), -page.finalCoordinate(0, 3), page.degree() - 2,
                        page.finalCoordinate(0, 5), page.degree()});
    page.expectTrue("The even powers have vanished",
                    std::hypot(page.finalCoordinate(0, 0), page.finalCoordinate(0, 2),
                               page.finalCoordinate(0, 4)) < 1e-5);
}

void checkLearningFromData(LessonTextChecker &page)
{
    page.beginPage("A line through points");
    page.expectNumbers("14 points", {page.sampleCount()});
    page.expectNumbers("$a$ = 1.02 and $b$ = 0.696", {page.finalCoordinate(), page.finalCoordinate(0, 1)});
    page.expectNumbers("is 0.213", {page.finalValue()});

    page.beginPage("An awkward feature");
    page.expectAnswer(Unfinished);
    page.expectNumbers("rate, 0.02", {page.rate()});
    page.expectTrue("close to the limit", page.rate() * page.maxCurvature() > 1.8);
    page.expectNumbers("200 steps", {page.scene().criteria.maxSteps});
    page.expectNumbers("about 1,700 steps", {page.withMaxSteps(5000).stepCount()});
    page.expectNumbers("about 200 times", {page.maxCurvature() / page.minCurvature()});

    page.beginPage("Feature scaling");
    page.expectSolution([](Scene &scene) {
        scene.fit->standardize = true;
        scene.runs[0].learningRate = 0.5;
    });
    page.expectNumbers("at most 10 steps", {page.challenge().maxSteps});
    page.expectNumbers("curvature of 2", {page.solution().maxCurvature()});
    page.expectNumbers("is now 1", {page.solution().maxCurvature() / page.solution().minCurvature()});
    page.expectTrue("the same best line",
                    std::abs(page.solution().finalValue() - page.withMaxSteps(9000).finalValue()) < 1e-6);

    page.beginPage("One point at a time");
    page.expectAnswer(Hovering);
    page.expectNumbers("all 40 points", {page.sampleCount()});
    page.expectTrue("a single point", page.scene().runs[0].batchSize == 1);

    page.beginPage("Mini-batches");
    page.expectNumbers("all 40 points, 8 and 1",
                       {page.sampleCount(), page.scene().runs[1].batchSize, page.scene().runs[2].batchSize});
    page.expectTrue("The smaller the batch, the more it wanders",
                    page.computeMeanTailStep(0) < page.computeMeanTailStep(1) &&
                        page.computeMeanTailStep(1) < page.computeMeanTailStep(2));
    page.expectNumbers("1, 5 and 40 steps", {page.epochLength(0), page.epochLength(1), page.epochLength(2)});
    page.expectNumbers("25.0, 6.01 and 0.797", {page.f(1, 0), page.f(5, 1), page.f(40, 2)});

    page.beginPage("Calming it down");
    page.expectTrue("wanders far less", page.computeMeanTailStep(1) < page.computeMeanTailStep(0) / 3);
}

// One function per built-in lesson, in order, each named after its lesson.
constexpr std::array all{checkWithoutCalculus, checkSlopeAndStep,    checkChoosingARate, checkWhichMinimum,
                         checkWhenItFails,     checkTwoVariables,    checkBetterSteps,   checkClimbing,
                         checkLearningACurve,  checkLearningFromData};

} // namespace lessonchecks

class LessonTextTest : public QObject
{
    Q_OBJECT

    static QStringList checkLesson(const Lesson &lesson, int index)
    {
        LessonTextChecker checker(lesson);
        lessonchecks::all[index](checker);
        return checker.finish();
    }

private slots:
    void textMatchesComputedResults_data()
    {
        QTest::addColumn<int>("index");
        QCOMPARE(builtInLessons().size(), lessonchecks::all.size());
        for (int i = 0; i < std::ssize(builtInLessons()); ++i)
            QTest::newRow(qUtf8Printable(builtInLessons()[i].title)) << i;
    }

    void textMatchesComputedResults()
    {
        QFETCH(int, index);
        const QStringList failures = checkLesson(builtInLessons()[index], index);
        QVERIFY2(failures.isEmpty(), qUtf8Printable('\n' + failures.join('\n')));
    }

    void detectsFalseOrUncheckedStatement_data()
    {
        QTest::addColumn<QString>("original");
        QTest::addColumn<QString>("replacement");
        QTest::newRow("unchecked number") << "batteries" << "17 batteries";
        QTest::newRow("unchecked number word") << "batteries" << "seven batteries";
        QTest::newRow("incorrect formula") << "4x + 21" << "4x + 22";
        QTest::newRow("incorrect number") << "11.25" << "11.251";
    }

    void detectsFalseOrUncheckedStatement()
    {
        QFETCH(QString, original);
        QFETCH(QString, replacement);
        Lesson lesson = builtInLessons().front();
        for (LessonPage &page : lesson.pages)
            page.text.replace(original, replacement);
        QVERIFY(!checkLesson(lesson, 0).isEmpty());
    }

    void detectsModifiedScene()
    {
        Lesson lesson = builtInLessons().front();
        lesson.pages.front().scene.start = {2.001};
        QVERIFY(!checkLesson(lesson, 0).isEmpty());
    }
};

DOWNHILL_TEST(LessonTextTest)

} // namespace downhill

#include "lessontexttest.moc"
