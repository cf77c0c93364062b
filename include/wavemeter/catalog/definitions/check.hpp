#pragma once

#include <wavemeter/catalog/definitions/model.hpp>

namespace wavemeter::detail {

/// Checks the names, references, channels and archs of everything read since the last call, and works out on
/// which archs each key exists. The first fault is an error at its place in the file.
void check_catalog(catalog_model& model);

/// Works out the same for files that are known to pass, and leaves out the checks that this does not take.
void complete_catalog(catalog_model& model);

}  // namespace wavemeter::detail

#ifndef WAVEMETER_SEPARATE_COMPILATION
#include <wavemeter/catalog/definitions/check.ipp>
#endif
