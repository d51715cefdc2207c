import ContractBase
import ContractFiles
import ContractReleases

extension Git {
  /// The repository of the project in `folder`.
  init(holding folder: String) throws {
    do { self = try GitHistory.repository(at: Files.realPath(folder)) } catch let failure as Failure {
      throw Finding(.unusableSchema, "no tag can be read here; git says: \(failure.complaint)", at: nil)
    }
  }

  /// The tags that match a pattern, as versions.
  func tags(matching pattern: String) throws -> [ReleaseName] {
    guard !pattern.isEmpty else { return [] }
    return try line("tag", "--list", "--no-column", "--", pattern).split(separator: "\n").map {
      ReleaseName(String($0))
    }.sorted()
  }

  func isShallow() throws -> Bool { try line("rev-parse", "--is-shallow-repository") == "true" }

  /// Says why a pattern has no tags.
  func absence(ofTagsMatching pattern: String) -> Finding {
    let all = ((try? tags(matching: "*")) ?? []).map(\.description)
    let hint =
      all.isEmpty
      ? "this clone has none, so run `git fetch --tags` (in GitHub Actions, set fetch-depth: 0)"
      : "some are \(listed(Array(all.suffix(3)), "and"))"
    return Finding(.nothingToCheck, "no tag matches git:\(pattern); \(hint)", at: nil)
  }
}
