#include <wavemeter/ext/formats/json_pieces.hpp>

#include <map>
#include <string>

#include "support/catch.hpp"

TEST_CASE("lists of records are cut into whole records, wherever a window ends") {
  using namespace wavemeter::detail;
  std::string records = R"({"a": "]}\"\\", "b": [{}, "\\\"{"]})";
  for (int i = 0; i < 40; ++i)
    records += concat(",\n{\"text\": \"", std::string(static_cast<std::size_t>(3 * i), ']'), "\"}");
  const auto whole = [](std::string_view first, std::string_view second) {
    return concat(R"({"tool": [{"strings": {"kept": [{}]}, "buffer_records" : {"none": [], "one" : [)", first,
                  R"(]}}, {"agents": [{"x": [1]}], "callback_records": {"two": [)", second,
                  R"(]}}], "later": [{"buffer_records": {"kept": [{}]}}]})");
  };
  const std::string text = whole(records, " {} ");
  for (std::size_t window = 1; window < 300; window += 7) {
    std::map<std::string, std::string> lists;
    const auto take = [&](const json_piece& piece) {
      std::string& so_far = lists[concat(piece.process, piece.list)];
      REQUIRE(piece.is_first == so_far.empty());
      REQUIRE(text.substr(piece.offset, piece.text.size()) == piece.text);
      so_far += piece.text;
      REQUIRE((trim(so_far).empty() || trim(so_far).ends_with("\"}") || trim(so_far).ends_with("]}") ||
               trim(so_far) == "{}"));
    };
    const json_frame frame = json_list_cutter{take}.cut({"t.json", text}, window);
    REQUIRE(lists == std::map<std::string, std::string>{{"0none", ""}, {"0one", records}, {"1two", " {} "}});
    REQUIRE(frame.text == whole("", ""));
    REQUIRE(frame.offset_in_file(frame.text.find("later")) == text.find("later"));
  }
}
