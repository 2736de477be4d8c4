// Usage: <layer>-tests [CLASS [Qt Test arguments]]. Runs all test classes if CLASS is omitted.
#include "core/base/tr.h"
#include "tests/support/testing.h"

#include <QStandardPaths>

#ifdef QT_WIDGETS_LIB
#include <QApplication>
using Application = QApplication;
#else
using Application = QCoreApplication;
#endif

int main(int argc, char **argv)
{
    if (qEnvironmentVariableIsEmpty("QT_QPA_PLATFORM"))
        qputenv("QT_QPA_PLATFORM", "offscreen");
    const Application application(argc, argv);
    downhill::installTranslator();
    QStandardPaths::setTestModeEnabled(true);

    QStringList arguments = Application::arguments();
    const QString requestedClass = arguments.size() > 1 ? arguments.takeAt(1) : QString();
    int classCount = 0;
    int failureCount = 0;
    for (const downhill::TestClass &test : downhill::testClasses()) {
        if (requestedClass.isEmpty() || test.name.compare(requestedClass, Qt::CaseInsensitive) == 0) {
            // Gives each class its own preferences and autosave files, so that classes can run concurrently.
            Application::setApplicationName("downhill-" + test.name);
            failureCount += QTest::qExec(test.create().get(), arguments);
            ++classCount;
        }
    }
    if (classCount == 0)
        qCritical("No test class is named %s", qPrintable(requestedClass));
    return classCount == 0 || failureCount > 0 ? 1 : 0;
}
