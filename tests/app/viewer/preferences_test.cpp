// What is remembered between runs, and what is not.
#include <filesystem>

#include "app/io/output/write.hpp"
#include "app/viewer/state/preferences.hpp"
#include "tests/app/viewer/fixture.hpp"

namespace kernelscope::test {
namespace {

class Remembered : public Window {
 protected:
  std::string write_photo(const std::string& name) {
    return io::write_picture(scratch / name,
                             scenes::generate_picture(scenes::Pattern::noise, {64, 48}, 0).view());
  }

  [[nodiscard]] std::string file() const { return scratch / "kernelscope/settings.json"; }

  [[nodiscard]] viewer::State stored() const {
    viewer::State state = viewer::initial_state({});
    EXPECT_TRUE(load_preferences(file(), state) && state.toasts.empty());
    return state;
  }
};

TEST_F(Remembered, EveryValueOfEveryStepComesBack) {
  const viewer::State initial = viewer::initial_state({});
  viewer::State state = initial;
  viewer::Chains& chains = state.chains;
  for (const Operation operation : {Operation::morph, Operation::morph, Operation::label})
    chains.insert(chains.strip().order.size(), operation);
  chains.strip().off = {Operation::morph};
  for (auto& [id, step] : chains.steps) {
    step.version = "reference";
    for (const Control& control : controls_of(id.operation)) {
      const bool is_flag = control.type == Parameter::Type::flag;
      step.values.set(control.name, is_flag ? 1
                                    : control.type == Parameter::Type::choice
                                        ? control.words.back().value
                                        : control.most);
    }
  }
  state.chosen = {Operation::morph, 1};
  chains.input = Kind::ids;
  chains.insert(0, Operation::label);
  save_preferences(file(), initial, state);
  EXPECT_EQ(stored().chains, chains);
  EXPECT_EQ(stored().chosen, state.chosen);
}

TEST_F(Remembered, ACommandsOptionsHoldForItsRunAlone) {
  const std::string photo = write_photo("photo.png");
  start_on(photo).state().step().values.set("low", 120).set("high", 200);
  driver->add_step("Label", "Canny");
  driver->add_step("Boxes", "Label");
  const Settings chosen = driver->state().chain();

  viewer::Startup startup = startup_for(Operation::canny, {64, 48}, {{"--low", 30}, {"--blur", 0}});
  startup.inputs = {photo};
  EXPECT_EQ(start(startup).state().step().values,
            Values(Operation::canny).set("low", 30).set("high", 200));
  EXPECT_EQ(operations_of(driver->state().chain()),
            (std::vector{Operation::gray, Operation::canny}));
  driver.reset();
  EXPECT_EQ(stored().chains[Operation::canny].values, chosen[Operation::canny].values);
  EXPECT_EQ(start_on(photo).state().chain(), chosen);
  EXPECT_EQ(driver->state().operation(), Operation::boxes);
}

TEST_F(Remembered, TwoWindowsKeepEachOthersFilesAndChanges) {
  const auto opened = [](viewer::Controller& window) {
    while (!window.state().image) {
      window.receive();
      window.send();
    }
  };
  const std::string first_photo = std::filesystem::canonical(write_photo("first.png"));
  const std::string second_photo = std::filesystem::canonical(write_photo("second.png"));
  {
    viewer::Controller second({.inputs = {second_photo}}, [] {});
    viewer::Controller first({.inputs = {first_photo}}, [] {});
    opened(first);
    opened(second);
    first.state().step().values.set("low", 7);
    second.state().display.opacity = 33;
  }
  EXPECT_EQ(stored().recent, (std::vector{second_photo, first_photo}));
  EXPECT_EQ(stored().chains[Operation::canny].values["low"], 7);
  EXPECT_EQ(stored().display.opacity, 33);
}

TEST_F(Remembered, ADamagedFileIsSetAsideAndALaterOneLeftAlone) {
  start_on(write_photo("photo.png")).click("Step Blur");
  driver->click(driver->point_in("Sigma", 0.3));
  const Settings chosen = driver->state().settings();
  EXPECT_EQ(start().state().settings(), chosen);
  driver->press("ctrl+o");
  EXPECT_TRUE(driver->says("photo.png"));

  driver.reset();
  const std::string damaged = text_of(file()).substr(0, 50);
  io::write_file(file(), damaged);
  EXPECT_TRUE(start().says("were damaged"));
  EXPECT_EQ(text_of(file() + ".damaged"), damaged);
  EXPECT_EQ(driver->state().operation(), Operation::canny);

  driver.reset();
  io::write_file(file(), R"({"format": 2, "steps": )" + std::string(500'000, '[') +
                             std::string(500'000, ']') + "}");
  EXPECT_TRUE(start().says("were damaged"));

  driver.reset();
  io::write_file(file(), R"({"format": 99})");
  EXPECT_TRUE(start().says("later release"));
  driver.reset();
  EXPECT_EQ(text_of(file()), R"({"format": 99})");
}

}  // namespace
}  // namespace kernelscope::test
