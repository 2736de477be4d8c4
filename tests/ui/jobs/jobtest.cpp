#include "tests/support/testing.h"
#include "ui/jobs/progressivecache.h"

#include <QSemaphore>
#include <QThread>

using namespace downhill;

namespace {

using CountCache = ProgressiveCache<int, double>; // a level's value is its item count

constexpr Workload inlineWorkload{.targetCount = 1000, .itemsPerMs = 10, .inlineBudgetMs = 1};

double returnCount(double count, const TaskContext &)
{
    return count;
}

} // namespace

class JobTest : public QObject
{
    Q_OBJECT

private slots:
    void progressIgnoresIndeterminateJobs()
    {
        JobManager manager;
        Job indeterminateJob(manager);
        Job reportingJob(manager);
        QSemaphore reported;
        indeterminateJob.start([](const TaskContext &, const Job::PostResult &) {});
        reportingJob.start([&](const TaskContext &task, const Job::PostResult &) {
            task.reportProgress(0.4);
            reported.release();
        });
        reported.acquire();
        QCOMPARE(manager.progress(), 0.4); // both remain busy until events are processed
        manager.waitUntilIdle();
    }

    void jobDestructorDoesNotBlock()
    {
        QSemaphore started;
        QSemaphore canFinish;
        std::atomic<bool> hasFinished = false;
        bool delivered = false;
        {
            JobManager manager;
            auto job = std::make_unique<Job>(manager);
            job->start([&](const TaskContext &, const Job::PostResult &postResult) {
                started.release();
                canFinish.acquire();
                postResult([&] { delivered = true; });
                hasFinished = true;
            });
            started.acquire();
            job.reset();
            canFinish.release();
            QVERIFY(QTest::qWaitFor([&] { return hasFinished.load(); }));
            QCoreApplication::processEvents();
        }
        QVERIFY(!delivered);
    }

    void jobDeliversOnlyLatestTask()
    {
        JobManager manager;
        Job job(manager);
        QSemaphore started;
        QSemaphore canFinish;
        QList<int> executed;
        QList<int> delivered;
        for (int task = 1; task <= 3; ++task) {
            job.start([&, task](const TaskContext &, const Job::PostResult &postResult) {
                started.release();
                canFinish.acquire();
                executed << task;
                postResult([&, task] { delivered << task; });
                postResult([&, task] { delivered << 10 * task; });
            });
            if (task == 1)
                started.acquire();
        }
        QVERIFY(manager.isBusy());
        canFinish.release(3);
        manager.waitUntilIdle();
        QCOMPARE(executed, QList({1, 3}));
        QCOMPARE(delivered, QList({3, 30}));
    }

    void slowCanceledTasksDelayNoOtherJob()
    {
        JobManager manager;
        CacheGroup group;
        QSemaphore started;
        QSemaphore canFinish;
        const int slowTaskCount = 2 * threadCount();
        for (int i = 0; i < slowTaskCount; ++i) {
            Job slowJob(manager);
            slowJob.start([&](const TaskContext &task, const Job::PostResult &) {
                group.runExclusively(false, task, [&] {
                    started.release();
                    canFinish.acquire();
                });
            });
            started.acquire();
        }
        Job job(manager);
        job.start([&](const TaskContext &task, const Job::PostResult &) {
            group.runExclusively(false, task, [&] { parallelFor(4, task, [](const NextChunk &) {}); });
        });
        const bool hasFinished = QTest::qWaitFor([&] { return !job.isBusy(); });
        canFinish.release(slowTaskCount);
        manager.waitUntilIdle();
        QVERIFY(hasFinished);
    }

    void cacheComputesCoarsestLevelInlineAndRefinesIt()
    {
        JobManager manager;
        QList<double> levels;
        CountCache cache({&manager, [&] { levels << *cache.currentValue(); }});
        QVERIFY(cache.updateKey(1));
        cache.startWorkload(inlineWorkload, returnCount);
        QCOMPARE(*cache.currentValue(), 10.0);
        QVERIFY(!cache.updateKey(1));
        manager.waitUntilIdle();
        QCOMPARE(levels, QList({90.0, 1000.0}));
        QVERIFY(cache.isFinished());
    }

    void cacheDropsResultsOfEarlierKey()
    {
        JobManager manager;
        QList<double> levels;
        CountCache cache({&manager, [&] { levels << *cache.currentValue(); }});
        QSemaphore posted;
        QVERIFY(cache.updateKey(1));
        cache.start(
            {0.0, false},
            [&, levelCount = 0](const TaskContext &) mutable {
                if (++levelCount == 2) // the first level is now in the event queue
                    posted.release();
                return CountCache::Level{1.0, levelCount == 2};
            },
            Debounce::Never);
        posted.acquire();
        QVERIFY(cache.updateKey(2));
        cache.start({}, [](const TaskContext &) { return CountCache::Level{2.0}; }, Debounce::Never);
        QVERIFY(!cache.currentValue());
        QCOMPARE(*cache.latestValue(), 0.0);
        manager.waitUntilIdle();
        QCOMPARE(levels, QList({2.0}));
    }

    void cacheMovesSlowInlineLevelToBackground()
    {
        JobManager manager;
        CountCache cache({&manager});
        Workload workload = inlineWorkload;
        workload.isCostPredictable = false;
        QVERIFY(cache.updateKey(1));
        cache.startWorkload(workload, [this](double count, const TaskContext &task) {
            if (QThread::currentThread() == thread())
                sleepUnlessCanceled(task, 60'000);
            return count;
        });
        QVERIFY(!cache.isCurrent());
        manager.waitUntilIdle();
        QCOMPARE(*cache.currentValue(), 1000.0);
    }

    void exportComputesOnlyFinalLevel()
    {
        CountCache cache(ComputeContext{});
        QList<double> levels;
        QVERIFY(cache.updateKey(1));
        cache.startWorkload(inlineWorkload,
                            [&](double count, const TaskContext &) { return levels.emplace_back(count); });
        QCOMPARE(levels, QList({1000.0}));
        QVERIFY(cache.isFinished());
    }
};

DOWNHILL_TEST(JobTest)
#include "jobtest.moc"
