// The operations of an expression graph and their scalar semantics.
#pragma once

#include <cstdint>

namespace downhill {

// NaN means "undefined". Every operation propagates it, except from the untaken branch of Select.
enum class Op : std::uint8_t {
    Constant,
    Input,
    Add,
    Subtract,
    Multiply,
    Divide,
    Negate,
    Power, // std::pow, except that NaN^0 and 1^NaN are NaN. See also buildRealPower()
    Sqrt,
    Cbrt,
    Exp,
    Log,
    Log1p,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Atan2,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Erf,
    Sigmoid,  // 1/(1 + exp(-a))
    Softplus, // max(a, 0) + log1p(exp(-|a|))
    Abs,
    Sign, // -1, 0 or 1
    Floor,
    Ceil,
    Min,
    Max,
    Less, // comparisons return 1 or 0
    LessOrEqual,
    Equal,
    NotEqual,
    Select, // a != 0 ? b : c
};

int arity(Op op);
double evaluateOp(Op op, double a, double b = 0, double c = 0);

} // namespace downhill
