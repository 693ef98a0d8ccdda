#include "quia/batch.hpp"

#include <CLI/CLI.hpp>
#include <filesystem>
#include <set>

#include "console.hpp"
#include "options.hpp"

namespace quia::cli {
namespace {

class BatchCommand {
 public:
  explicit BatchCommand(CLI::App& app) {
    Questions& questions = common_.questions;
    const auto add_list = [&](const char* name, std::vector<std::string>& list, const char* what, const char* help) {
      return app.add_option(name, list, help)->allow_extra_args(false)->option_text(what);
    };
    app.add_option("MODEL", models_, "The models' files")->option_text("...");
    add_list("-r,--requirements", questions.files, "FILE",
             "A file of formulas or sentences; each is checked by itself");
    add_list("-p,--property", questions.texts, "FORMULA", "A formula or a sentence; may be repeated");
    add_list("-n,--stored", questions.stored, "NAME", "A property of the model, by name or number");
    app.add_flag("--witness", questions.witness, "Save why a CTL property holds");
    app.add_option("--folder", batch_.folder, "Keep the results here (quia-results)")->option_text("FOLDER");
    app.add_flag("--redo", batch_.redo, "Check again what has a saved result");
    app.add_option("-j,--jobs", batch_.jobs, "Run this many checks at once (one on each core)")
        ->check(positive_number())
        ->option_text("N");
    app.add_option("--csv", csv_, "Save a row for each property of each check")->option_text("FILE");
    app.add_option("--junit", junit_, "Save the summary as JUnit XML")->option_text("FILE");
    app.add_option("--plot", plot_, "Draw time against the first parameter with several values")->option_text("FILE");
    CLI::Option* slurm = app.add_flag("--slurm", on_slurm_, "Run the checks as a Slurm job array");
    add_list("--sbatch", slurm_.sbatch_arguments, "OPTION", "Pass this on, as in --sbatch=--partition=long")
        ->needs(slurm);
    app.add_option("--tasks", slurm_.tasks, "Deal the checks among at most this many tasks (1000)")
        ->check(positive_number())
        ->needs(slurm)
        ->option_text("N");
    app.add_flag("--detach", slurm_.detach, "Submit, and do not wait")->needs(slurm);
    app.add_flag("--worker", is_worker_)->group("");
    app.add_option("--task", plan_)->group("");
    add_common(app, common_);
    app.get_option("-D")->description(
        "Give a macro or a constant each value in turn, as in N=2..20, 0..90:10, "
        "1..64*2 or 1,2,5");
    app.footer("--timeout, --memory and --threads are for each check.");
  }

  Status run() {
    if (is_worker_ || !plan_.empty()) {
      is_worker_ ? run_worker(std::cin) : run_slurm_task(plan_);
      return Status::Fine;
    }
    require_inputs_kept(common_, models_, {csv_, junit_, plot_});
    return with_junit_on_failure(junit_, "study", [this] { return run_and_show(); });
  }

 private:
  Status run_and_show() {
    Console console(common_.json, common_.full);
    Study study = described();
    console.watch(study.load.limits);
    BatchOptions options = batch_;
    options.notice = [&](const std::string& text) { console.notice(text); };
    options.program = std::filesystem::read_symlink("/proc/self/exe");
    if (on_slurm_) options.slurm = slurm_;
    StudyReport report = run_study(study, options);
    const auto save = [&](const std::string& path, std::string (*write)(const StudyReport&), const auto& keep) {
      if (!path.empty() && try_saving(report, [&] { keep(write(report), path); })) console.note_saved(path);
    };
    save(csv_, to_csv, save_text);
    save(junit_, to_junit, save_text);
    save(plot_, to_dot, save_picture);
    return console.show(report);
  }

  [[nodiscard]] Study described() const {
    if (common_.processes.size() > 1) throw Error({.message = "--process is given too often"});
    // `quia check` takes its requirements after the model, with no option.
    for (const std::string& model : models_) {
      if (common_.load.format.empty() &&
          std::set<std::string>{"q", "txt", "csv", "tsv", "mcf"}.contains(extension_of(model)))
        throw Error({.message = model + " is not a model", .hint = "a file of requirements goes after -r"});
    }
    Study study{models_, common_.questions, {}, common_.load};
    if (!common_.processes.empty()) study.load.process = common_.processes.front();
    for (const auto& [name, values] : std::exchange(study.load.definitions, {}))
      study.parameters.push_back(parse_parameter(name, values));
    return study;
  }

  Options common_;
  std::vector<std::string> models_;
  BatchOptions batch_;
  SlurmOptions slurm_;
  std::string csv_;
  std::string junit_;
  std::string plot_;
  std::string plan_;
  bool on_slurm_ = false;
  bool is_worker_ = false;
};

}  // namespace

std::function<Status()> add_batch(CLI::App& app) {
  return [command = std::make_shared<BatchCommand>(app)] { return command->run(); };
}

}  // namespace quia::cli
