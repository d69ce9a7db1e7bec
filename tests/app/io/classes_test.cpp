// Class files in every form, and what is no class file.
#include "app/io/datasets/classes.hpp"

#include "tests/app/io/fixtures.hpp"

namespace kernelscope::io::fixtures {
namespace {

TEST(Classes, RulesCoverIdsRangesAndTheRest) {
  const ClassMap map = ClassMap::parse("5,0,\"cat, \"\"tabby\"\"\"\n1000-1999,1,car\n7,1\n*,9", "");
  EXPECT_EQ(map.class_of(5), 0U);
  EXPECT_EQ(map.class_of(1999), 1U);
  EXPECT_EQ(map.class_of(2000), 9U);
  EXPECT_EQ(map.name_of(0), "cat, \"tabby\"");
  EXPECT_EQ(map.name_of(1), "car");
}

TEST(Classes, AreTheSameHoweverTheFileWasSaved) {
  for (const std::string text : {"0,0,sky\n1,1,red car",
                                 "\uFEFF0,0,sky\r\n1,1,red car\r\n\r\n",
                                 "sky\rred car\r",
                                 "My classes;;\n;;\nid;class;name\n0;0;sky;\n1; 1; red car;",
                                 "0\tsky\n1\tred car",
                                 "\"0\",\"0\",\"sky\"\n\"1\",\"1\",\"red car\"",
                                 "# comment\n0: sky\n1: red car",
                                 "0 sky\n1 red car",
                                 "0,0,sky,checked\n1,1,\"red car\",no",
                                 "__ignore__\nsky\nred car\n",
                                 "path: x\nnames:\n  0: sky  # blue\n  1: 'red car'\n",
                                 "nc: 2\nnames: [sky, \"red car\"]",
                                 "names:\n- sky\n- red car",
                                 R"({"names": ["sky", "red car"]})",
                                 "id,class,name\n0.0,0.0,sky\n1.0,1.0,red car",
                                 "0.0,0.0,sky\n1.0,1.0,red car",
                                 "Name;Remarks;ID\nsky;\"a; b\";0\nred car;;1\nplate;;-1",
                                 ",name,id\n5,sky,0\n6,red car,1",
                                 "\tname\tid\n5\tsky\t0\n6\tred car\t1",
                                 "id,class\n0,sky\n1,red car",
                                 "id name\n0 sky\n1 red car",
                                 "class,name\n0,sky\n1,red car",
                                 "sky:::\nred car:::",
                                 "name\nsky\nred car"}) {
    const ClassMap map = ClassMap::parse(text, "");
    EXPECT_EQ(map.names(), (std::map<std::uint32_t, std::string>{{0, "sky"}, {1, "red car"}}))
        << text;
    EXPECT_EQ(map.class_of(1), 1U) << text;
    EXPECT_EQ(map.class_of(2), std::nullopt) << text;
  }
}

TEST(Classes, KeepTheirAccentsInEveryEncoding) {
  for (const std::string& text :
       {std::string("café"), little({0xFEFF, 'c', 'a', 'f', 0xE9, '\r', '\n'}, 2)}) {
    EXPECT_EQ(ClassMap::parse(text, "").name_of(0), "café");
  }
}

TEST(Classes, MistakesNameTheirLine) {
  EXPECT_REFUSED(ClassMap::parse("1-9,0\n\n5,1", "c.csv"),
                 "c.csv, line 3: id 5 already has a class");
  EXPECT_REFUSED(ClassMap::parse("1,0\nx,1", "c.csv"), "line 2: 'x' is not an id");
  EXPECT_REFUSED(ClassMap::parse("1,car,0", "c.csv"), "'car' is not a class number");
  EXPECT_REFUSED(ClassMap::parse("1,0,a\n2,0,b", "c.csv"), "class 0 is already named 'a'");
  EXPECT_REFUSED(ClassMap::parse("kind,id\n0,1", "c.csv"), "line 1: the id must come first");
  EXPECT_REFUSED(ClassMap::parse("name,color\ncat,red", "c.csv"), "line 2: 'red' is not a colour");
  EXPECT_REFUSED(ClassMap::parse("nc: 1\nnames: [a, b", "c.yaml"), "this YAML cannot be read");
  EXPECT_REFUSED(ClassMap::parse("\n", "c.csv"), "names no class");
}

TEST(Classes, ColoursAreTheSameInEveryForm) {
  using enum IdCoding::Kind;
  for (const char* text : {"# a header\nvoid:0,0,0::\nsky:128,128,128::\ncat:250,50,83:head,tail:",
                           "name, r, g, b\nvoid, 0, 0, 0\nsky, 128, 128, 128\ncat, 250, 50, 83",
                           "blue;green;red;class\n0;0;0;void\n128;128;128;sky\n83;50;250;cat",
                           "color,name\n#000000,void\n# a comment\n#808080,sky\n#FA3253,cat",
                           "name,colour\nvoid,0 0 0\nsky,\"(128, 128, 128)\"\ncat,\"250,50,83\""}) {
    const ClassMap map = ClassMap::parse(text, "");
    EXPECT_TRUE(map.goes_by_color()) << text;
    EXPECT_EQ(map.name_of(2), "cat") << text;
    EXPECT_EQ(map.class_of(id_of_color(250, 50, 83), color), 2U) << text;
    EXPECT_EQ(map.class_of(id_of_color(1, 0, 0), color), std::nullopt) << text;
    EXPECT_EQ(map.class_of(128, number), 1U) << text;
    EXPECT_EQ(map.class_of(2, number), 2U) << text;
  }
  const ClassMap both = ClassMap::parse("id,r,g,b,class,name\n7,128,64,128,0,road", "");
  EXPECT_EQ(both.class_of(7, index), 0U);
  EXPECT_EQ(both.class_of(id_of_color(128, 64, 128), color), 0U);
}

TEST(Classes, AnUnknownSecondColumnOfNumbersStaysTheClass) {
  const ClassMap map = ClassMap::parse("id,trainId,name\n7,0,road", "");
  EXPECT_EQ(map.class_of(7), 0U);
  EXPECT_TRUE(says(map.notices, "trainid"));
}

TEST(Classes, WhatIsNotPlainlyNamesIsRefusedWithTheFormsThatWork) {
  for (const char* text :
       {"item {\n  id: 1\n  name: 'cat'\n}", "{\"cat\": 1}", "[\n\"cat\",\n\"dog\"\n]",
        "train: images\nnc: 2", "- cat\n- dog", "<?xml version='1.0'?>", "cat = 1", "cat,1\ndog,2",
        "cat 1\ndog 2", "cat:1", "cat,dog,bird", "cat,red\ndog,blue", "cat 255 0 0",
        "1. cat\n2. dog", "cat\tpet", "cat #ff0000", "64 128 64\tAnimal", "128,64,128,road"}) {
    EXPECT_REFUSED(ClassMap::parse(text, "c"), "a class file is one name a line") << text;
  }
}

TEST(Classes, OddButPlainNamesStayNames) {
  for (const std::string name : {"tench, Tinca tinca", "speed limit 30", "7", "c++", "vehicle:car",
                                 "<unk>", "12\" pipe", "zone (a)"}) {
    EXPECT_EQ(ClassMap::parse("sky\n" + name, "").name_of(1), name);
  }
  EXPECT_EQ(ClassMap::parse("zone 1\nzone 2", "").name_of(1), "zone 2");
  EXPECT_EQ(ClassMap::parse("\"a: {b}\"", "").name_of(0), "a: {b}");
}

TEST(Classes, ANameIsReadWhole) {
  for (const auto& [text, name] : {std::pair("0: background\n1: 30 km/h\n2: 50 km/h", "30 km/h"),
                                   {"1,30 km/h\n2,50 km/h", "30 km/h"},
                                   {"0 sky\n1 \"30 km/h\"", "30 km/h"},
                                   {"5 1 red car\n6 2 bus", "red car"},
                                   {"1: cat, tabby", "cat, tabby"},
                                   {"1: ratio 16:9", "ratio 16:9"},
                                   {"5;1;cat, tabby", "cat, tabby"},
                                   {"1\tcat; tabby, old", "cat; tabby, old"},
                                   {"id;name\n1;cat, tabby", "cat, tabby"},
                                   {"1,#1 bolt", "#1 bolt"},
                                   {"# a comment\nsky\n\"#1 bolt\"", "#1 bolt"},
                                   {"sky:0,0,0::\n\"#1 bolt\":9,9,9::", "#1 bolt"},
                                   {"#ids\nid,name\n#0,sky\n1,#1 bolt", "#1 bolt"},
                                   {"1,\"a\" or \"b\"", "\"a\" or \"b\""}}) {
    EXPECT_EQ(ClassMap::parse(text, "").name_of(1), name) << text;
  }
}

TEST(Classes, ANameThatMightBeCutOrDroppedRefusesTheFile) {
  for (const char* text :
       {"sky\n#1 bolt\nnut", "name,id\n#1 bolt,1\nnut,2",
        "sky:0,0,0::\n#1 bolt:9,9,9::", "id,name\n1,cat, tabby\n2,dog", "id,name\n1,cat,tabby",
        "id,name,remarks\n1,cat, tabby", "id name remarks\n1 red car seen", "1,0,cat, tabby",
        "1,0,cat,tabby\n2,1,dog", "0 sky\n1 30 km/h", "1 30 km/h\n2 50 km/h", "30 km/h\n50 km/h"}) {
    EXPECT_REFUSED(ClassMap::parse(text, "c"), "in quotes") << text;
  }
  EXPECT_REFUSED(ClassMap::parse("sky\nc\x9Cur", "c"), "c: line 2 is not UTF-8");
}

TEST(Classes, AliasesCannotMakeAFileLargerThanItsLimit) {
  std::string text = "long: &a " + std::string(1 << 16, 'x') + "\nnames: [";
  for (int i = 0; i < 100; ++i) text += "*a, ";
  EXPECT_REFUSED(ClassMap::parse(text + "]", "c"), "at most 4 MiB");
}

}  // namespace
}  // namespace kernelscope::io::fixtures
