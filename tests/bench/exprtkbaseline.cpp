// A separate translation unit, because ExprTk takes a minute to compile.
#include "tests/bench/baselines.h"
#include "tests/bench/bench.h"

#ifdef DOWNHILL_HAS_EXPRTK
#define exprtk_disable_string_capabilities
#define exprtk_disable_rtl_io
#define exprtk_disable_rtl_io_file
#define exprtk_disable_rtl_vecops
#include <exprtk.hpp>

double downhill::bench::measureExprTkGridMs(const char *text, std::span<const double> xs,
                                            std::span<const double> ys, double *values, int repeatCount)
{
    double x = 0;
    double y = 0;
    exprtk::symbol_table<double> symbols;
    symbols.add_variable("x", x);
    symbols.add_variable("y", y);
    exprtk::expression<double> expression;
    expression.register_symbol_table(symbols);
    if (!exprtk::parser<double>().compile(text, expression))
        qFatal("ExprTk cannot parse %s", text);
    return measureMinimumMs(repeatCount, [&] {
        double *out = values;
        for (const double row : ys) {
            y = row;
            for (const double column : xs) {
                x = column;
                *out++ = expression.value();
            }
        }
    });
}
#else
double downhill::bench::measureExprTkGridMs(const char *, std::span<const double>, std::span<const double>,
                                            double *, int)
{
    return 0;
}
#endif
