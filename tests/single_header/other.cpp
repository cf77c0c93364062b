// A second file with the whole header: a definition that is not inline would not link.

#include <wavemeter/wavemeter.hpp>

wavemeter::profile<wavemeter::gfx90a> open_profile(const char* path) {
  return wavemeter::load<wavemeter::gfx90a>(path);
}
