// The time to the first frame after opening each built-in lesson and after changing its page.
#include "core/serialization/builtinlessons.h"
#include "tests/bench/frametiming.h"
#include "tests/support/windowfixture.h"

namespace downhill::bench {
namespace {

[[maybe_unused]] const bool isLessonsRegistered = registerBenchmark("lessons", [](Report &report) {
    WindowFixture fixture(defaultScene(), fullHd);
    LessonActions &lessonActions = fixture.window.lessonActions();
    std::vector<double> openTimesMs;
    std::vector<double> pageChangeTimesMs;
    for (const Lesson &lesson : builtInLessons()) {
        openTimesMs.push_back(measureFrameMs([&] { lessonActions.open(lesson); }));
        for (int pageIndex = 1; pageIndex < (report.isQuick() ? 3 : std::ssize(lesson.pages)); ++pageIndex) {
            fixture.waitUntilIdle();
            pageChangeTimesMs.push_back(
                measureFrameMs([&] { lessonActions.player().setPageIndex(pageIndex); }));
        }
        fixture.waitUntilIdle();
    }
    // 30 replots are about 100 ms, the threshold of perceived delay.
    reportPercentile(report, "opening a lesson, median", openTimesMs, 0.5, 30);
    reportPercentile(report, "changing the page, p95", pageChangeTimesMs, 0.95, 30);
});

} // namespace
} // namespace downhill::bench
