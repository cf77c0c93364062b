#pragma once

// Each command is in the file of its name.

#include <command_line/command.hpp>

namespace cli {

command analyze_command();
command eval_command();
command explain_command();
command plan_command();

}  // namespace cli
