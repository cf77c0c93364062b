#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace bench {

using columns = std::array<std::vector<double>, 4>;

/// Compiles `text` with ExprTk. The result gives the mean of its finite values over the rows of `data`.
std::function<double()> exprtk_mean(const std::string& text, const std::array<std::string, 4>& names,
                                    const columns& data);

}  // namespace bench
