/// The library's side of python_overhead.py. For each line of input, which is a model and then properties with tabs
/// between them, it loads and checks once, and prints the seconds taken and the number of properties that fail.

#include <algorithm>
#include <chrono>
#include <iostream>
#include <sstream>

#include "quia/model.hpp"

int main() {
  for (std::string line; std::getline(std::cin, line);) {
    std::istringstream cells(line);
    std::string path;
    std::getline(cells, path, '\t');
    quia::Questions questions;
    for (std::string text; std::getline(cells, text, '\t');) questions.texts.push_back(text);

    const auto start = std::chrono::steady_clock::now();
    const auto failures = std::ranges::count(quia::Model::load(path).check(questions).properties, quia::Result::Fails,
                                             &quia::Verdict::result);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    std::cout << taken.count() << ' ' << failures << '\n' << std::flush;
  }
}
