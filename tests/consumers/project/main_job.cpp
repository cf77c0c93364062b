#include <wavemeter/catalog/analyze.hpp>
#include <wavemeter/read/load.hpp>
#include <wavemeter/write/csv.hpp>
#ifdef WITH_GZIP
#include <wavemeter/ext/gzip.hpp>
#endif

#include <iostream>

int main(int /*argc*/, char** argv) {
  wavemeter::load_options options;
#ifdef WITH_GZIP
  options.formats = {wavemeter::gzip_format()};
#endif
  std::cout << wavemeter::to_csv(wavemeter::analyze(wavemeter::load(argv[1], options)));
}
