// Prints a digest of the answer of each kernel that has SIMD or threads, on simulated inputs, so
// that two builds can be compared. Fails if the SIMD level or the thread count changes an answer.
#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <set>

#include "centrality/signed.hpp"
#include "clustering/clustering.hpp"
#include "clustering/polarity.hpp"
#include "frustration/frustration.hpp"
#include "graph/combine.hpp"
#include "graph/triads.hpp"
#include "graph/triangles.hpp"
#include "plot/arcs.hpp"
#include "runtime/random.hpp"
#include "scaling/regressions.hpp"
#include "spectral/least_vector.hpp"

namespace sygno {
namespace {

Cancellation never;

// FNV-1a, over the bytes of some ranges.
std::uint64_t digest(const auto&... ranges) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const std::span<const std::byte> bytes :
       {std::span<const std::byte>(std::as_bytes(std::span(ranges)))...}) {
    for (const std::byte byte : bytes) hash = (hash ^ static_cast<unsigned>(byte)) * 0x100000001b3;
  }
  return hash;
}

// answer(simd, threads) returns a digest.
void print(const std::string& name, auto answer) {
  std::set<std::uint64_t> digests{answer(Simd::kPortable, 3)};
  for (const std::string& level : simd_levels()) digests.insert(answer(simd_named(level), 1));
  if (digests.size() > 1) {
    std::fprintf(stderr, "%s depends on the SIMD level or the threads\n", name.c_str());
    std::exit(1);
  }
  std::printf("%016llx %s\n", static_cast<unsigned long long>(*digests.begin()), name.c_str());
}

std::vector<double> uniform(std::size_t count, double low, double high) {
  Random random(1, count);
  std::vector<double> values(count);
  for (double& value : values) value = low + (high - low) * random.below(1 << 20) / (1 << 20);
  return values;
}

struct Edges {
  std::vector<Node> sources, targets;
  std::vector<double> weights;
};

Edges random_edges(Node nodes, double chance, bool weighted) {
  Random random(2, nodes);
  Edges edges;
  for (Node u = 0; u < nodes; ++u) {
    for (Node v = 0; v < u; ++v) {
      if (random.below(10'000) >= 10'000 * chance) continue;
      const double size = weighted ? 0.1 + random.below(1000) / 999.0 : 1;
      edges.sources.push_back(u);
      edges.targets.push_back(v);
      edges.weights.push_back(random.below(2) ? size : -size);
    }
  }
  return edges;
}

SearchOptions brief_search(Simd simd, int threads) {
  SearchOptions options;
  options.simd = simd;
  options.threads = threads;
  options.effort = 0.05;
  return options;
}

std::uint64_t digest_of(const Clustering& found) {
  return digest(found.labels, std::array{found.value, found.lower_bound});
}

void print_graph(const std::string& kind, Node nodes, double chance, bool weighted) {
  const Edges edges = random_edges(nodes, chance, weighted);
  const SignedGraph graph =
      combine_edges(nodes, edges.sources, edges.targets, edges.weights, Combine::kSum, never).graph;
  print(kind + " frustration", [&](Simd simd, int threads) {
    const Frustration found = minimize_frustration(graph, brief_search(simd, threads), {}, never);
    return digest(found.camps, std::array{found.value, found.lower_bound});
  });
  print(kind + " clustering", [&](Simd simd, int threads) {
    return digest_of(
        minimize_disagreement(graph, nodes, false, {}, brief_search(simd, threads), never));
  });
  print(kind + " relaxed clustering", [&](Simd simd, int threads) {
    return digest_of(minimize_disagreement(graph, 3, true, {}, brief_search(simd, threads), never));
  });
  print(kind + " blockmodel", [&](Simd simd, int threads) {
    const Node signs[] = {1, -1, -1, -1};
    return digest_of(fit_blockmodel(graph, 2, signs, brief_search(simd, threads), never));
  });
  print(kind + " polarity",
        [&](Simd, int threads) { return digest(maximize_polarity(graph, threads, never).labels); });
  print(kind + " triangles", [&](Simd simd, int threads) {
    std::vector<std::int64_t> counts(4 * nodes);
    count_triangles(graph, simd, threads, never, counts.data());
    return digest(counts);
  });
  print(kind + " triads", [&](Simd, int threads) {
    return digest(
        count_triads({nodes, edges.sources, edges.targets, edges.weights}, threads, never));
  });
  print(kind + " PN centrality",
        [&](Simd, int threads) { return digest(pn_scores(graph, 1e-10, threads, never)); });
  print(kind + " least vector", [&](Simd, int threads) {
    const Laplacian laplacian(graph, absolute_degrees(graph), {}, 1, true, threads);
    const auto least =
        approach_least_vector(laplacian, uniform(nodes, -1, 1), 1e-8, 1e-8, 20, never);
    // It is rounded, since C libraries differ in the last bit of std::hypot.
    return digest(std::vector<float>(least.begin(), least.end()));
  });
}

void print_votes() {
  constexpr std::size_t kMembers = 150, kRollCalls = 1100;
  Random random(3, 0);
  std::vector<std::uint8_t> casts(kMembers * kRollCalls);
  for (std::uint8_t& cast : casts) cast = static_cast<std::uint8_t>(random.below(3));
  const CastMatrix votes{casts.data(), kMembers, kRollCalls};
  const Sides sides{0, 1, -1};
  print("agreement", [&](Simd simd, int threads) {
    const PairCounts counts = count_agreement(votes, sides, simd, threads, never);
    return digest(std::span(counts.agree.get(), kMembers * kMembers),
                  std::span(counts.shared.get(), kMembers * kMembers));
  });

  std::vector<std::int32_t> columns(kRollCalls);
  std::iota(columns.begin(), columns.end(), 0);
  for (int terms = 1; terms <= 4; ++terms) {
    print("regressions of size " + std::to_string(terms), [&](Simd simd, int threads) {
      const ResponseTable table = pack_responses(votes, sides, columns, threads, never);
      const auto offsets = uniform(kRollCalls, -3, 3);
      const auto predictors = uniform(kRollCalls * terms, -2, 2);
      std::vector<double> coefficients(kMembers * terms), information(kMembers * terms * terms);
      std::vector<double> cost(kMembers), likelihood(kMembers), mistakes(kMembers);
      fit_regressions(table.members, {terms, offsets.data(), predictors.data(), 1, 10},
                      {coefficients.data(), cost.data(), likelihood.data(), mistakes.data(),
                       information.data()},
                      simd, threads, never);
      // The costs are left out, since C libraries differ in the last bit of a logarithm.
      return digest(coefficients, mistakes, information);
    });
  }
}

void print_arcs() {
  constexpr std::size_t kSide = 200, kCurves = 3000;
  const std::vector<double> at = uniform(6 * kCurves, 0, kSide);
  std::vector<Curve> curves;
  for (std::size_t i = 0; i < at.size(); i += 6)
    curves.push_back({{at[i], at[i + 1]}, {at[i + 2], at[i + 3]}, {at[i + 4], at[i + 5]}});
  print("arcs", [&](Simd, int threads) {
    std::vector<float> ink(kSide * kSide);
    accumulate_curves(curves, kSide, kSide, threads, never, ink.data());
    return digest(ink);
  });
}

}  // namespace
}  // namespace sygno

int main() {
  std::fprintf(stderr, "SIMD levels up to %s\n", sygno::simd_levels().back().c_str());
  sygno::print_votes();
  sygno::print_graph("dense", 140, 0.9, false);
  sygno::print_graph("weighted", 100, 0.9, true);
  sygno::print_graph("sparse", 600, 0.012, false);
  sygno::print_graph("large", 6000, 0.0015, false);
  sygno::print_arcs();
}
