// SPDX-License-Identifier: GPL-3.0-or-later
// usage: indexer CPU_MILLISECONDS
// Indexes made-up log lines on two threads. The standard library's templates give it many addresses, deep
// stacks and much inlining. The generator's state lies on the stack and changes all the time, so that stack
// dumps compress poorly.

#include <algorithm>
#include <ctime>
#include <functional>
#include <map>
#include <memory>
#include <random>
#include <regex>
#include <sstream>
#include <thread>
#include <unordered_map>

namespace
{
struct Folder
{
  std::map<std::string, std::unique_ptr<Folder>> children;
  std::vector<double> times;
};

volatile size_t sink;

std::string
make_line (std::mt19937 &random)
{
  std::ostringstream line;

  line << (random () % 4 != 0 ? "GET " : "PUT ");
  for (unsigned depth = 1 + random () % 9; depth > 0; depth--)
    line << '/' << std::string (1 + random () % 3, char ('a' + random () % 4));
  line << ' ' << std::lognormal_distribution<> () (random);

  return line.str ();
}

void
file_under (Folder &folder, std::istream &path, double time)
{
  std::string name;

  if (std::getline (path, name, '/'))
    {
      auto &child = folder.children[name];

      if (!child)
        child = std::make_unique<Folder> ();
      file_under (*child, path, time);
    }

  folder.times.push_back (time);
}

void
walk (Folder &folder, const std::string &path,
      const std::function<void (Folder &, const std::string &)> &visit)
{
  for (auto &[name, child] : folder.children)
    walk (*child, path + '/' + name, visit);
  visit (folder, path);
}

double
blur (double time, std::mt19937 &random)
{
  for (int i = 0; i < 20; i++)
    time += std::normal_distribution<> (0, 0.01) (random);

  return time;
}

void
index_batch (std::mt19937 &random)
{
  const std::regex request ("(GET|PUT) /([a-d/]+) ([0-9.]+)");
  std::unordered_map<std::string, double> medians;
  Folder root;

  for (int i = 0; i < 40; i++)
    {
      std::string line = make_line (random);
      std::smatch fields;

      if (!std::regex_search (line, fields, request))
        continue;

      std::istringstream path (fields[2]);
      file_under (root, path, std::stod (fields[3]));
    }

  walk (root, "", [&] (Folder &folder, const std::string &path) {
    for (double &time : folder.times)
      time = blur (time, random);
    std::stable_sort (folder.times.begin (), folder.times.end ());
    medians[path] = folder.times.empty () ? 0 : folder.times[folder.times.size () / 2];
  });
  sink = medians.size ();
}

void
work (unsigned seed, std::clock_t end)
{
  for (std::mt19937 random (seed); std::clock () < end;)
    index_batch (random);
}
}

int
main (int argc, char **argv)
{
  std::clock_t end = argc > 1 ? std::stol (argv[1]) * (CLOCKS_PER_SEC / 1000) : 0;
  std::thread other (work, 2, end);

  work (1, end);
  other.join ();
}
