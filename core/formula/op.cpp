#include "core/formula/op.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace downhill {

int arity(Op op)
{
    using enum Op;
    static constexpr std::array binaryOps{Add, Subtract, Multiply, Divide,      Power, Atan2,
                                          Min, Max,      Less,     LessOrEqual, Equal, NotEqual};
    if (op == Constant || op == Input)
        return 0;
    return op == Select ? 3 : std::ranges::contains(binaryOps, op) ? 2 : 1;
}

double evaluateOp(Op op, double a, double b, double c)
{
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    if (std::isnan(a) || (std::isnan(b) && arity(op) == 2))
        return nan;

    // clang-format off
    switch (op) {
    case Op::Constant:
    case Op::Input:       return a;
    case Op::Add:         return a + b;
    case Op::Subtract:    return a - b;
    case Op::Multiply:    return a * b;
    case Op::Divide:      return a / b;
    case Op::Negate:      return -a;
    case Op::Power:       return std::pow(a, b);
    case Op::Sqrt:        return std::sqrt(a);
    case Op::Cbrt:        return std::cbrt(a);
    case Op::Exp:         return std::exp(a);
    case Op::Log:         return std::log(a);
    case Op::Log1p:       return std::log1p(a);
    case Op::Sin:         return std::sin(a);
    case Op::Cos:         return std::cos(a);
    case Op::Tan:         return std::tan(a);
    case Op::Asin:        return std::asin(a);
    case Op::Acos:        return std::acos(a);
    case Op::Atan:        return std::atan(a);
    case Op::Atan2:       return std::atan2(a, b);
    case Op::Sinh:        return std::sinh(a);
    case Op::Cosh:        return std::cosh(a);
    case Op::Tanh:        return std::tanh(a);
    case Op::Asinh:       return std::asinh(a);
    case Op::Acosh:       return std::acosh(a);
    case Op::Atanh:       return std::atanh(a);
    case Op::Erf:         return std::erf(a);
    case Op::Sigmoid:     return 1 / (1 + std::exp(-a));
    case Op::Softplus:    return std::max(a, 0.0) + std::log1p(std::exp(-std::abs(a)));
    case Op::Abs:         return std::abs(a);
    case Op::Sign:        return (a > 0) - (a < 0);
    case Op::Floor:       return std::floor(a);
    case Op::Ceil:        return std::ceil(a);
    case Op::Min:         return std::min(a, b);
    case Op::Max:         return std::max(a, b);
    case Op::Less:        return a < b;
    case Op::LessOrEqual: return a <= b;
    case Op::Equal:       return a == b;
    case Op::NotEqual:    return a != b;
    case Op::Select:      return a != 0 ? b : c;
    }
    // clang-format on
    return nan;
}

} // namespace downhill
