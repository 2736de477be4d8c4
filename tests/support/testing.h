// Registers Qt Test classes with their layer's test executable, and provides assertion helpers.
#pragma once

#include <QTest>

#include <cmath>
#include <functional>
#include <memory>
#include <vector>

namespace downhill {

struct TestClass
{
    QString name;
    std::function<std::unique_ptr<QObject>()> create;
};

inline std::vector<TestClass> &testClasses()
{
    static std::vector<TestClass> classes;
    return classes;
}

template <typename Test>
bool registerTest(const char *name)
{
    testClasses().push_back({name, [] { return std::make_unique<Test>(); }});
    return true;
}

// `tolerance` is absolute for |expected| ≤ 1 and relative otherwise. False if either value is NaN.
inline bool isClose(double actual, double expected, double tolerance)
{
    return actual == expected || std::abs(actual - expected) <= tolerance * std::max(1.0, std::abs(expected));
}

// Like ==, but NaN equals NaN.
inline bool isSameNumber(double a, double b)
{
    return a == b || (std::isnan(a) && std::isnan(b));
}

} // namespace downhill

#define DOWNHILL_TEST(Class)                                                                                 \
    [[maybe_unused]] const bool registered##Class = downhill::registerTest<Class>(#Class);

#define COMPARE_CLOSE(actual, expected, tolerance)                                                           \
    QVERIFY2(downhill::isClose((actual), (expected), (tolerance)),                                           \
             qPrintable(QString("actual %1, expected %2")                                                    \
                            .arg(double(actual), 0, 'g', 17)                                                 \
                            .arg(double(expected), 0, 'g', 17)))

// For a std::expected. Plain QVERIFY2 would evaluate error() on success too.
#define VERIFY_OK(expression)                                                                                \
    if (const auto &verified = (expression); !verified)                                                      \
    QFAIL(qPrintable(verified.error().message))

// Prints `text` on failure.
#define VERIFY_CONTAINS(text, fragment)                                                                      \
    if (const QString searchedText = (text); !searchedText.contains(fragment))                               \
    QFAIL(qPrintable(QString("“%1” does not contain “%2”").arg(searchedText, QString(fragment))))

// For a std::expected that must hold an error whose message contains the nonempty `fragment`.
#define VERIFY_ERROR(expression, fragment) VERIFY_CONTAINS((expression).error_or({}).message, fragment)
