import ContractBase
import ContractCore
import ContractEngine
import ContractFiles
import ContractLoading
import ContractThreads

/// A JSON file that is a GraphQL reply, or looks like one, and that no contract uses.
struct LooseFixture: Sendable {
  let file: FileScanner.Entry
  /// In the project that it fits best.
  let pairing: Pairing

  /// Whether it is a HAR file or a WireMock mapping.
  var isTraffic: Bool { pairing.form == .recording }
  /// Why it can't be checked.
  var fault: Finding? { if case .uncheckable(let finding) = pairing.subject { finding } else { nil } }

  static func all(among files: [FileScanner.Entry], in workspaces: [Workspace]) -> [LooseFixture] {
    let used = Set(workspaces.flatMap(\.bodyFiles))
    let known = Set(workspaces.flatMap { $0.project.catalog.files.map(\.identity) })
    return files.filter { !used.contains($0.status.identity) && !known.contains($0.status.identity) }.concurrentMap {
      file in
      let all = pairings(of: file, in: workspaces).map { LooseFixture(file: file, pairing: $0) }
      return all.best(by: \.pairing.standing).first.flatMap {
        $0.pairing.isOfService || ($0.fault != nil && !$0.pairing.isForeign) ? $0 : nil
      }
    }.compactMap { $0 }
  }

  /// Patterns for the folders that hold such files: all of a folder of tests, and else the file's own.
  static func patterns(for fixtures: [LooseFixture], in root: String) -> [String] {
    let files = fixtures.filter(\.pairing.isOfService).map(\.file)
    let folders = files.map { file in
      SourceJudge.testFolder(of: FilePath.relative(file.path, from: root)).map { FilePath.join(root, $0) }
        ?? FilePath.folder(of: file.path)
    }
    let suffixesInRoot = Set(zip(files, folders).filter { $1 == root }.map { FilePath.suffix(of: $0.0.path) })
    return PathPatterns.outermost(folders.filter { $0 != root }).map { PathPatterns.below($0, like: files) }
      + suffixesInRoot.sorted().map { FilePath.join(root, "*." + $0) }
  }

  /// The files that the patterns lead to, and that hold only JSON that is plainly no GraphQL reply.
  static func foreignFiles(under patterns: [String], in workspaces: [Workspace]) throws -> [FileScanner.Entry] {
    let used = Set(workspaces.flatMap { $0.bodyFiles + $0.knownFiles })
    return try FileKind.fixtures.survey(patterns).entries.concurrentMap { file in
      !used.contains(file.status.identity) && pairings(of: file, in: workspaces).allSatisfy(\.isForeign) ? file : nil
    }.compactMap { $0 }
  }

  /// Of each reply in the file, in each project.
  private static func pairings(of file: FileScanner.Entry, in workspaces: [Workspace]) -> [Pairing] {
    workspaces.flatMap { workspace in
      let fixture = FixtureFile(path: file.path, settings: workspace.project.settings)
      // A HAR file that can't be read is kept, so that `verify` says why.
      guard fixture.hasRequest(to: workspace.project) || fixture.isBroken else {
        return fixture.replies.map(workspace.pairer.pair)
      }
      return [Pairing(subject: .unrelated, form: .recording, standing: .reply([]))]
    }
  }

  /// What to put in the configuration for the markers that keep files from being JSON.
  static func substitutionAdvice(for fixtures: [LooseFixture]) -> [String] {
    let markers = Dictionary(grouping: fixtures.filter { $0.fault?.marker != nil }) { $0.fault?.marker ?? "" }
    guard !markers.isEmpty else { return [] }
    return [
      "Some fixtures have text that the tests must replace. Say with what, in the configuration:", "  substitutions:",
    ]
      + markers.sorted { $0.key < $1.key }.map { marker, fixtures in
        let word = marker.utf8.filter(\.continuesName).text.lowercased()
        let names = (try? Files.names(in: FilePath.folder(of: fixtures[0].file.path))) ?? []
        let file = names.first { FilePath.removingSuffix($0).lowercased() == word }
        return "    \(Value(marker).json): " + (file.map { "{ file: \($0) }" } ?? "{ text: \"null\" }")
      }
  }
}
