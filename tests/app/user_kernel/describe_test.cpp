// Reading a file in format 2: what it describes, and how its mistakes are told.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "app/user_kernel/operation.hpp"
#include "app/user_kernel/starter.hpp"
#include "tests/app/user_kernel/kernel_text.hpp"

namespace kernelscope::user_kernel {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string copier = "__global__ void copy(const ks::u8* in, ks::u8* out) { *out = *in; }";
const std::string gray_to_gray =
    "auto in = op.gray_input(); auto out = op.output<ks::u8>(in.width, in.height); ";
const std::string copying_rung = R"( op.rung("a"); op.launch<copy>({}, in, out); )";

std::vector<std::string_view> rung_names_of(const SharedKernel& kernel) {
  std::vector<std::string_view> names;
  for (const Kernel& rung : kernel->file->rungs) names.push_back(rung.version.name);
  return names;
}

TEST(Description, TheStarterHasTwoRungsInUnderFiftyLines) {
  const Compilation result = Compiler(90).compile("mine.cu", operation_source());
  ASSERT_TRUE(result.kernel) << result.log;
  EXPECT_EQ(result.log, "");
  EXPECT_THAT(rung_names_of(result.kernel), ElementsAre("naive", "packed"));
  EXPECT_LT(std::ranges::count(operation_source(), '\n'), 50);
}

TEST(Description, EachExampleCompilesWithoutAWordForTheOldestGpuAndALateOne) {
  for (const int architecture : {75, 90}) {
    Compiler compiler(architecture);
    for (const Example& example : examples) {
      const Compilation result = compiler.compile("mine.cu", operation_source(example.name));
      EXPECT_TRUE(result.kernel);
      EXPECT_EQ(result.log, "");
    }
  }
}

TEST(Description, GivesRungsWithTheirKernelsShapesAndResources) {
  const SharedKernel padded = compiled(operation_source("transpose"), 90, "some/turn.cu");
  EXPECT_THAT(rung_names_of(padded), ElementsAre("naive", "tiled", "padded"));
  EXPECT_EQ(name_of(padded->version.operation), "turn.cu");
  EXPECT_TRUE(is_users(padded->version.operation));
  EXPECT_THAT(padded->version.stages, ElementsAre("tiled<1>"));
  EXPECT_THAT(padded->version.summary, HasSubstr("Pads the tile's rows"));
  EXPECT_THAT(padded->version.blocks.accepted(), ElementsAre(BlockShape{32, 8}));
  EXPECT_TRUE(find_rung(padded, "naive")->version.blocks.accepts({4, 64}));
  const std::vector<Entry>& entries = padded->file->entries;
  EXPECT_EQ(entries.at(0).shared_bytes, 0U);
  EXPECT_EQ(entries.at(1).shared_bytes, 32U * 32 * 4);
  EXPECT_EQ(entries.at(2).shared_bytes, 32U * 33 * 4);
  for (const Entry& entry : entries) EXPECT_THAT(padded->file->ptx, HasSubstr(entry.symbol + '('));
}

TEST(Description, EachKernelHasItsOwnRegistersAndLocalMemory) {
  const SharedKernel kernel = compiled(operation_file(
      copier + " __global__ void __launch_bounds__(1024, 2) table(const ks::u8* in, ks::u8* out) {"
               " int t[100]; for (int i = 0; i < 100; ++i) t[i] = in[i]; *out = t[in[100]]; }",
      gray_to_gray + copying_rung + "op.launch<table>({}, in, out);"));
  const std::vector<Entry>& entries = kernel->file->entries;
  EXPECT_EQ(entries.at(0).local_bytes, 0U);
  EXPECT_EQ(entries.at(1).local_bytes, 400U);
  EXPECT_GT(entries.at(0).registers, 0);
  EXPECT_LT(entries.at(0).registers, entries.at(1).registers);
  EXPECT_LE(entries.at(1).registers, 65536 / 2048);
}

TEST(Description, FindsKernelsWhereverTheyAreDeclared) {
  const SharedKernel kernel = compiled(operation_file(
      "static __global__ void a() {} namespace { __global__ void b() {} } "
      "extern \"C\" __global__ void c() {} namespace mine { __global__ void a() {} } "
      "template <class T> __global__ void d(const T* __restrict__) {}",
      gray_to_gray + "op.rung(\"r\"); op.launch<a>({}); op.launch<b>({}); op.launch<c>({}); "
                     "op.launch<mine::a>({}); op.launch<&a>({}); op.launch<d<ks::u8>>({}, out);"));
  EXPECT_THAT(kernel->version.stages, ElementsAre("a", "b", "c", "a 4", "d<unsigned char>"));
  for (const Entry& entry : kernel->file->entries) {
    EXPECT_THAT(kernel->file->ptx, HasSubstr(".entry " + entry.symbol + '('));
  }
}

TEST(Description, ParametersAreCheckedLikeBuiltInOnes) {
  const SharedKernel kernel = compiled(operation_file(
      copier, gray_to_gray + copying_rung +
                  R"(op.whole("n", {-3, 9, 2, "100% \"Größe\""}); op.odd("size", {3, 15});)"
                  R"(op.real("gain", {0, 0.5, 0.125}); op.flag("wraps", true);)"));
  const Description& description = describe(kernel->version.operation);
  EXPECT_EQ(description.parameter("n").allowed(), "a whole number from -3 to 9");
  EXPECT_EQ(description.parameter("n").help, "100% \"Größe\"");
  EXPECT_EQ(description.parameter("size").allowed(), "odd, from 3 to 15");
  Values values(description.operation);
  EXPECT_EQ(values["n"], 2);
  EXPECT_EQ(values["size"], 3);
  EXPECT_EQ(values["gain"], 0.125);
  EXPECT_EQ(values["wraps"], 1);
  EXPECT_THROW(values.set("size", 4), ArgumentError);
  EXPECT_THROW(values.set("gain", 0.6), ArgumentError);
}

TEST(Description, IsTheSameOperationUntilWhatItDescribesChanges) {
  const auto operation_with = [](const std::string& more) {
    return compiled(operation_file(copier, gray_to_gray + copying_rung + more))->version.operation;
  };
  const Operation first = operation_with(R"(op.whole("n", {0, 9});)");
  EXPECT_EQ(operation_with(R"(op.whole("n", {0, 9}); op.rung("b"); op.launch<copy>({}, in, out);)"),
            first);
  EXPECT_NE(operation_with(R"(op.whole("n", {0, 8});)"), first);
  EXPECT_EQ(describe(first).parameter("n").most, 9);
  EXPECT_EQ(std::ranges::count(operations(), first), 0);
}

TEST(Description, OnlyGrayOfTheInputsSizeCanBeReadByLaterSteps) {
  const auto kinds_of = [](const std::string& input, const std::string& output) {
    const Description& description =
        describe(compiled(operation_file("__global__ void k() {}",
                                         "auto in = op." + input + "(); op." + output +
                                             R"(; op.rung("a"); op.launch<k>({});)"))
                     ->version.operation);
    return std::pair(description.inputs.at(0), description.output);
  };
  const std::string same = "output<ks::u8>(in.width, in.height)";
  EXPECT_EQ(kinds_of("gray_input", same), std::pair(Kind::gray, Kind::gray));
  EXPECT_EQ(kinds_of("rgb_input", same), std::pair(Kind::picture, Kind::other));
  EXPECT_EQ(kinds_of("ids_input", "array_output<int>(4)"), std::pair(Kind::ids, Kind::other));
  EXPECT_EQ(kinds_of("gray_input", "output<ks::u8>(in.height, in.width)").second, Kind::other);
  EXPECT_EQ(kinds_of("gray_input", "output<int>(in.width, in.height)").second, Kind::other);
}

TEST(Description, SeveralRungsOfABuiltInOperationAreNamedAfterTheirFile) {
  const SharedKernel kernel =
      compiled(operation_file(copier, R"(op.redo("sobel");)" + gray_to_gray + copying_rung +
                                          R"(op.rung("b"); op.launch<copy>({}, in, out);)"));
  EXPECT_EQ(kernel->version.operation, Operation::sobel);
  EXPECT_THAT(rung_names_of(kernel), ElementsAre("mine.cu:a", "mine.cu:b"));
  EXPECT_EQ(named_rung(kernel, "a")->rung, 0);
}

TEST(Description, EachMistakeIsToldOnceWithItsLine) {
  struct Case {
    std::string before;   // line 5
    std::string mistake;  // line 6
    std::string words;
    int line = 6;
  };
  const std::string good = gray_to_gray + copying_rung;
  const std::string input = "auto in = op.gray_input();";
  const std::vector<Case> cases{
      {"", "(void)op;", "needs an input", 0},
      {"op.gray_input();", "", "needs an op.output()", 0},
      {gray_to_gray, "(void)out;", "needs an op.rung()", 0},
      {good, "op.rgb_input();", "has one input"},
      {good, "op.array_output<int>(3);", "has one output"},
      {input, "op.output<float>(in.width, in.height);", "floats need a tolerance"},
      {input, "op.output<float>(in.width, 1, {.relative = -1});", "0 or more"},
      {input, "op.output<double>(in.width, in.height);", "a pixel is unsigned char"},
      {"", "op.input<int>();", "the input is unsigned char"},
      {good, R"(op.input<float>("a b");)", "letters, digits and _"},
      {good, R"(op.flag("n"); op.input<float>("n");)", "named n already"},
      {good, R"(op.input<float>("w", op.block.width);)", "an input's size may depend only"},
      {good, "op.setup([&] { op.launch<copy>({}, in, op.scratch<ks::u8>(1)); });",
       "but not the input or the output"},
      {good, "op.setup([&] { op.zero(out); });", "but not the input or the output"},
      {good + "auto table = op.scratch<ks::u8>(9); op.setup([&] { op.zero(table); });",
       "op.launch<copy>({}, in, table);", "must take it as const"},
      {good, "op.when(1, [&] { op.setup([&] { op.zero(op.scratch<int>(1)); }); });",
       "put those inside it"},
      {good + R"(op.redo("morph");)", R"(op.input<float>("w");)", "takes no further input"},
      {R"(op.redo("morph"); auto out = op.output<ks::u8>(1, 1);)", "op.input<float>();",
       "morph reads a gray_input()"},
      {good, "for (;;) {}", "describe() does not end", 0},
      {input, "op.output<int>(in.width / op.block.width, 1);", "may depend only on the input's"},
      {good, "op.repeat(2, [&](auto pass) { op.scratch<int>(pass + 1); });", "from pass to pass"},
      {good, "op.align_rows(24);", "a power of two"},
      {good, "op.launch<copy>({}, in);", "an argument for each parameter"},
      {good, "op.launch<copy>({}, out, in);", "the input as const"},
      {good, "op.launch<copy>({}, in, op.scratch<int>(1));", "a pointer to its pixels"},
      {good, "op.launch<copy>({}, in, in.width);", "a number is given where"},
      {good, "op.zero(in);", "the input cannot be written"},
      {good, "if (in.width > 3) op.zero(out);", "use op.when()"},
      {good, "op.launch<copy>({}, in, in.as<ks::u8>());", "the input as const"},
      {good, "op.launch<copy>({}, in.as<uint4>(), out.as<uint4>());", "as<T>() gives a T*"},
      {good, "op.rung(\"b\", \"\", {clock() > 0, 1});", "describe() runs in the compiler"},
      {gray_to_gray, "op.zero(out);" + copying_rung, "belongs to no rung"},
      {good, "op.rung(\"b\");", "the rung b launches no kernel"},
      {good, copying_rung, "there is a rung named a already"},
      {good, "op.rung(\"my rung\");", "letters, digits and _"},
      {good, R"(op.rung("b", "", {64, 64});)", "not 64x64"},
      {good, R"(op.rung("b", "", {8, 8}, ks::Blocks::whole_warps);)", "multiple of 32"},
      {good, "op.when(1, [&] { op.rung(\"b\"); op.launch<copy>({}, in, out); });", "inside"},
      {good, R"(op.flag("n"); op.flag("n");)", "there is a parameter named n already"},
      {good, R"(op.whole("n", {5, 5});)", ".most above it"},
      {good, R"(op.whole("n", {0, 5, 9});)", "n cannot be 9"},
      {good, R"(op.whole("n", {0, 5.5});)", "n cannot be 5.5"},
      {good, R"(op.odd("n", {2, 5, 3});)", "n cannot be 2"},
      {good, R"(op.odd("n", {1, 1e6 + 1});)", "past 9999"},
      {good, R"(op.parameter("n");)", "needs op.redo()"},
      {good, "op.figures();", "only a file with op.redo()"},
      {good, R"(op.redo("median");)", "there is no operation 'median'"},
      {good, R"(op.redo("boxes");)", "gives a table"},
      {good + R"(op.redo("morph");)", R"(op.parameter("radius");)", "it has action, size, shape"},
      {good + R"(op.redo("morph");)", R"(op.flag("fast");)", "the parameters are morph's"},
      {R"(op.redo("label");)", good, "label gives an op.output<unsigned>"},
      {R"(op.redo("distance");)", good, "distance gives an op.output<float>"},
      {R"(op.redo("distance"); const auto in = op.gray_input();)",
       "op.output<float>(in.width, in.height, {.absolute = 1});", "gives the same bits"},
      {R"(op.redo("gray");)", good, "gray reads an rgb_input()"},
      {good, "for (int i = 0; i < 130; ++i) op.zero(out);", "a file may have 128", 0}};
  Compiler compiler(90);
  for (const auto& [before, mistake, words, line] : cases) {
    const Compilation result =
        compiler.compile("mine.cu", operation_file(copier, fmt::format("{}\n{}", before, mistake)));
    SCOPED_TRACE(mistake + '\n' + result.log);
    EXPECT_FALSE(result.kernel);
    EXPECT_EQ(std::ranges::count_if(result.diagnostics, &Diagnostic::is_error), 1);
    const auto error = std::ranges::find_if(result.diagnostics, &Diagnostic::is_error);
    if (error == result.diagnostics.end()) continue;
    EXPECT_THAT(error->message, HasSubstr(words));
    EXPECT_EQ(error->line, line);
  }
}

TEST(Description, MayFillEveryListAtOnce) {
  const SharedKernel kernel = compiled(operation_file(
      "template <int n> __global__ void k(ks::u8*, int, int, int) {} "
      "template <int n> constexpr void add(ks::Operation& op, auto out) {"
      " for (int i = 0; i < 4; ++i) op.launch<k<n>>({.over = out}, out, out.width + i, i, n);"
      " if constexpr (n > 0) add<n - 1>(op, out); }",
      gray_to_gray + R"(op.rung("a"); add<31>(op, out);)"));
  EXPECT_EQ(kernel->version.stages.size(), 32U);
  EXPECT_EQ(kernel->file->plan.directives.count, 128);
  EXPECT_EQ(kernel->file->plan.arguments.count, 512);
}

}  // namespace
}  // namespace kernelscope::user_kernel
