#include "core/formula/functions.h"

#include <QHash>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace downhill {
namespace {

using Arguments = std::span<const NodeId>;
using Builder = decltype(Function::build);

Function defineFunction(const char *aliases, int argumentCount, Builder build = {})
{
    return {QString(aliases).split(' '), argumentCount, argumentCount, std::move(build)};
}

Function defineOp(const char *aliases, Op op)
{
    Function function = defineFunction(aliases, arity(op), [op](Graph &g, Arguments a) {
        const auto combine = [&](NodeId lhs, NodeId rhs) { return g.addNode(op, lhs, rhs); };
        return a.size() == 1 ? g.addNode(op, a[0]) : std::ranges::fold_left(a.subspan(1), a[0], combine);
    });
    function.op = op;
    if (op == Op::Min || op == Op::Max)
        function.maxArity = std::numeric_limits<int>::max();
    return function;
}

NodeId buildReciprocal(Graph &g, NodeId a)
{
    return g.addNode(Op::Divide, g.addConstant(1), a);
}

NodeId buildSquare(Graph &g, NodeId a)
{
    return g.addNode(Op::Power, a, g.addConstant(2));
}

NodeId buildLogarithm(Graph &g, NodeId a, NodeId base)
{
    return g.addNode(Op::Divide, g.addNode(Op::Log, a), g.addNode(Op::Log, base));
}

Function defineLogarithm(const char *aliases, double base)
{
    return defineFunction(
        aliases, 1, [base](Graph &g, Arguments a) { return buildLogarithm(g, a[0], g.addConstant(base)); });
}

Function defineReciprocal(const char *aliases, Op op)
{
    return defineFunction(aliases, 1,
                          [op](Graph &g, Arguments a) { return buildReciprocal(g, g.addNode(op, a[0])); });
}

Function defineInverseReciprocal(const char *aliases, Op op)
{
    return defineFunction(aliases, 1,
                          [op](Graph &g, Arguments a) { return g.addNode(op, buildReciprocal(g, a[0])); });
}

// e^a − 1 = tanh(a/2)·(e^a + 1), which avoids cancellation near 0.
NodeId buildExpm1(Graph &g, Arguments a)
{
    const NodeId half = g.addNode(Op::Multiply, g.addConstant(0.5), a[0]);
    return g.addNode(Op::Multiply, g.addNode(Op::Tanh, half),
                     g.addNode(Op::Add, g.addNode(Op::Exp, a[0]), g.addConstant(1)));
}

NodeId buildRound(Graph &g, Arguments a)
{
    const NodeId magnitude =
        g.addNode(Op::Floor, g.addNode(Op::Add, g.addNode(Op::Abs, a[0]), g.addConstant(0.5)));
    return g.addNode(Op::Multiply, g.addNode(Op::Sign, a[0]), magnitude);
}

NodeId buildModulo(Graph &g, Arguments a)
{
    const NodeId quotient = g.addNode(Op::Floor, g.addNode(Op::Divide, a[0], a[1]));
    return g.addNode(Op::Subtract, a[0], g.addNode(Op::Multiply, a[1], quotient));
}

} // namespace

const std::vector<Function> &builtinFunctions()
{
    static const std::vector<Function> functions{
        defineOp("sin", Op::Sin),
        defineOp("cos", Op::Cos),
        defineOp("tan", Op::Tan),
        defineReciprocal("sec", Op::Cos),
        defineReciprocal("csc cosec", Op::Sin),
        defineReciprocal("cot", Op::Tan),
        defineOp("arcsin asin", Op::Asin),
        defineOp("arccos acos", Op::Acos),
        defineOp("arctan atan", Op::Atan),
        defineInverseReciprocal("arcsec asec", Op::Acos),
        defineInverseReciprocal("arccsc acsc", Op::Asin),
        defineFunction("arccot acot", 1,
                       [](Graph &g, Arguments a) { return g.addNode(Op::Atan2, g.addConstant(1), a[0]); }),
        defineOp("atan2 arctan2", Op::Atan2),
        defineOp("sinh", Op::Sinh),
        defineOp("cosh", Op::Cosh),
        defineOp("tanh", Op::Tanh),
        defineReciprocal("sech", Op::Cosh),
        defineReciprocal("csch cosech", Op::Sinh),
        defineReciprocal("coth", Op::Tanh),
        defineOp("arsinh asinh arcsinh", Op::Asinh),
        defineOp("arcosh acosh arccosh", Op::Acosh),
        defineOp("artanh atanh arctanh", Op::Atanh),
        defineInverseReciprocal("arsech asech arcsech", Op::Acosh),
        defineInverseReciprocal("arcsch acsch arccsch", Op::Asinh),
        defineInverseReciprocal("arcoth acoth arccoth", Op::Atanh),
        defineOp("exp", Op::Exp),
        defineFunction("expm1", 1, buildExpm1),
        defineOp("ln", Op::Log),
        // The parser rewrites one-argument log as ln.
        defineFunction("log", 2, [](Graph &g, Arguments a) { return buildLogarithm(g, a[0], a[1]); }),
        defineLogarithm("log2", 2),
        defineLogarithm("log10", 10),
        defineOp("log1p", Op::Log1p),
        defineOp("sqrt", Op::Sqrt),
        defineOp("cbrt", Op::Cbrt),
        defineFunction(
            "root nthroot", 2,
            [](Graph &g, Arguments a) { return buildRealPower(g, a[0], buildReciprocal(g, a[1])); }),
        defineFunction("pow power", 2),
        defineFunction("square", 1, [](Graph &g, Arguments a) { return buildSquare(g, a[0]); }),
        defineFunction("hypot", 2,
                       [](Graph &g, Arguments a) {
                           return g.addNode(Op::Sqrt,
                                            g.addNode(Op::Add, buildSquare(g, a[0]), buildSquare(g, a[1])));
                       }),
        defineOp("abs fabs absolute", Op::Abs),
        defineOp("sign sgn signum", Op::Sign),
        defineOp("floor", Op::Floor),
        defineOp("ceil ceiling", Op::Ceil),
        defineFunction("round", 1, buildRound),
        defineFunction("mod", 2, buildModulo),
        defineOp("min minimum fmin", Op::Min),
        defineOp("max maximum fmax", Op::Max),
        defineFunction(
            "clip clamp", 3,
            [](Graph &g, Arguments a) { return g.addNode(Op::Min, g.addNode(Op::Max, a[0], a[1]), a[2]); }),
        defineFunction("where", 3),
        defineOp("sigmoid expit logistic", Op::Sigmoid),
        defineFunction("relu", 1,
                       [](Graph &g, Arguments a) { return g.addNode(Op::Max, a[0], g.addConstant(0)); }),
        defineOp("softplus", Op::Softplus),
        defineOp("erf", Op::Erf),
    };
    return functions;
}

const Function *findFunction(const QString &alias)
{
    static const QHash<QString, const Function *> index = [] {
        QHash<QString, const Function *> byAlias;
        for (const Function &function : builtinFunctions()) {
            for (const QString &name : function.aliases)
                byAlias[name] = &function;
        }
        return byAlias;
    }();
    return index.value(alias);
}

const Function *findFunctionByOp(Op op)
{
    const auto it = std::ranges::find(builtinFunctions(), std::optional(op), &Function::op);
    return it == builtinFunctions().end() ? nullptr : &*it;
}

std::optional<Ratio> findRationalApproximation(double value, int maxDenominator)
{
    const double tolerance = 4 * std::numeric_limits<double>::epsilon() * std::abs(value);
    // Above 1e6 the tolerance is so large that any value would match a fraction.
    const int denominatorLimit = std::abs(value) < 1e6 ? maxDenominator : 1;
    for (int denominator = 1; denominator <= denominatorLimit; ++denominator) {
        const double numerator = std::round(value * denominator);
        if (std::abs(numerator / denominator - value) <= tolerance)
            return Ratio{numerator, denominator};
    }
    return std::nullopt;
}

NodeId buildRealPower(Graph &graph, NodeId base, NodeId exponent)
{
    if (graph.constantValue(base) == std::numbers::e)
        return graph.addNode(Op::Exp, exponent);
    const auto value = graph.constantValue(exponent);
    if (value == 0.5)
        return graph.addNode(Op::Sqrt, base);
    if (value == 1.0 / 3)
        return graph.addNode(Op::Cbrt, base);
    const auto ratio = value ? findRationalApproximation(*value) : std::nullopt;
    if (!ratio || ratio->denominator == 1 || ratio->denominator % 2 == 0)
        return graph.addNode(Op::Power, base, exponent);
    const NodeId magnitude = graph.addNode(Op::Power, graph.addNode(Op::Abs, base), exponent);
    return std::fmod(ratio->numerator, 2) == 0
               ? magnitude
               : graph.addNode(Op::Multiply, graph.addNode(Op::Sign, base), magnitude);
}

} // namespace downhill
