#include "app/options/commandinput.h"
#include "core/base/tr.h"
#include "core/optimizer/method.h"

namespace downhill {

std::vector<OptionGroup> commonOptions()
{
    QStringList methodIds;
    for (const Method &method : methods())
        methodIds << method.id;
    OptionGroup runGroup{
        Tr::tr("The runs:"),
        {{"start", "X[,Y…]", Tr::tr("The starting point (default: automatic).")},
         {"rate", "R[,R…]", Tr::tr("Learning rates, one run each (default: automatic).")},
         {"steps", "N", Tr::tr("The iteration limit (default: 200).")},
         {"tol", "T",
          Tr::tr("The convergence tolerance on the gradient norm and the step length (default: 1e-6). "
                 "0 takes every step.")},
         {"method", "ID", Tr::tr("One of: %1.").arg(methodIds.join(", "))},
         {"rule", "TEXT", Tr::tr("A custom update rule, such as \"x = x - alpha*sign(g)\".")},
         {"with", "NAME=NUMBER", Tr::tr("A hyperparameter of the method or rule. Repeatable.")}}};
    OptionGroup fitGroup{
        Tr::tr("Fitting, in place of --formula:"),
        {{"model", "TEXT", Tr::tr("A formula in x. Its other names are the variables.")},
         {"target", "TEXT", Tr::tr("A function of x to fit the model to.")},
         {"over", "A,B", Tr::tr("The interval on which to fit the target.")},
         {"data", "FILE", Tr::tr("A table of samples to fit the model to, such as a CSV file.")},
         {"columns", "X,Y",
          Tr::tr("Its columns, by name or 1-based index. Optional if only two are numeric.")},
         {"decimal", "point|comma", Tr::tr("Its decimal separator, if that is ambiguous.")},
         {"loss", "NAME", Tr::tr("squared (default), absolute or logistic.")},
         {"standardise", {}, Tr::tr("Scale x to mean 0 and standard deviation 1."), "standardize"}}};
    for (const OptionDescriptor *option : listOptionsInDisplayOrder()) {
        const auto &[name, valueName, help, alias] = option->commandLine;
        (option->requiresSamples ? fitGroup : runGroup).options.push_back({name, valueName, help, alias});
    }
    return {
        {Tr::tr("The function:"),
         {{"formula", "TEXT", Tr::tr("The objective function, such as \"x^2 + 9y^2\".")},
          {"set", "NAME=NUMBER", Tr::tr("The value of a parameter of the formula. Repeatable.")},
          {"view", "X0,X1[,Y0,Y1]", Tr::tr("The axis ranges.")},
          {"page", "N", Tr::tr("The page of a lesson (default: 1).")}}},
        runGroup,
        fitGroup,
        {Tr::tr("Other options:"),
         {{"help", {}, Tr::tr("Show this help."), "h"}, {"version", {}, Tr::tr("Show the version.")}}},
    };
}

} // namespace downhill
