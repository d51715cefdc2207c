import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import ContractReleases
import SwiftModels

/// `contracts lock --release`.
package struct ReleaseLocking {
  package private(set) var lines: [String] = []
  /// The errors that keep a release from being locked, or part of it from being protected.
  package private(set) var findings: [Finding] = []
  /// Today's projects, less what the command line replaces.
  package let configurations: [Configuration]
  private let inputs: Inputs
  private let uncovered: ([Workspace]) -> [String]

  /// `uncovered` finds the files of operations that some projects don't lead to.
  package init(inputs: Inputs, uncovered: @escaping ([Workspace]) -> [String]) throws {
    self.uncovered = uncovered
    self.inputs = inputs
    configurations = try inputs.configurations().map { configuration in
      var configuration = configuration
      if configuration.isInRun { inputs.applyForRelease(to: &configuration) }
      return configuration
    }
  }

  private static let leftOut = "Outside `operations` and `sources`, and so not protected:"
  private static let takenIn = "Taken for the app's, though their top folder is gone:"

  private var chosen: [Configuration] { configurations.filter(\.isInRun) }

  /// Locks the working tree.
  package mutating func lock(as name: ReleaseName) throws {
    let file = try name.fileName()
    guard !name.description.contains("*") else {
      throw Finding(
        .invalidConfiguration, "\(name) is a pattern; to lock the tags that match, say git:\(name)", at: nil)
    }
    let workspaces = try inputs.workspaces(of: configurations, scope: .whole)
    // Nothing shows that another client was written for the project's schema of today.
    let hasOwnSchema = !inputs.namesReleaseFiles || !inputs.schema.isEmpty
    let shipments = zip(workspaces, ProjectModels.of(workspaces)).map {
      Shipment($0, models: $1, hasOwnSchema: hasOwnSchema)
    }
    guard !shipments.allSatisfy(\.isEmpty) else {
      throw FatalFindings([workspaces[0].nothingToCheck()] + shipments.flatMap(\.unread))
    }
    var drafts: [(path: String, text: [UInt8], shipment: Shipment)] = []
    for (workspace, shipment) in zip(workspaces, shipments) {
      let path = FilePath.join(workspace.configuration.releaseFolder, file)
      findings += shipment.unread + shipment.errors
      guard !shipment.isEmpty else {
        lines.append("\(path) wasn't written, since its project has no operation or contract.")
        continue
      }
      let text = try text(of: shipment, unread: shipment.unread.map(Self.line))
      guard Files.hasEntry(path) else {
        drafts.append((path, text, shipment))
        continue
      }
      guard (try? TextFile.read(path))?.bytes.filter({ $0 != "\r" }) == text else { throw Self.taken(path) }
      lines.append("\(path) is up to date.")
    }
    for (path, text, shipment) in drafts {
      guard try Files.create(text, at: path) else { throw Self.taken(path) }
      lines.append("Wrote \(path), with \(counted(shipment.operationCount, "operation")). Commit it.")
    }
    guard !inputs.namesReleaseFiles, chosen[0].path != nil else { return }
    let left = uncovered(workspaces + inputs.projects(beside: workspaces))
    lines += Self.list(Self.leftOut, left)
  }

  /// Locks each matching tag that has no lock. `progress` is told how many are done, and of how many.
  package mutating func lock(tagsMatching pattern: String, progress: (Int, Int) -> Void) throws {
    let git = try Git(holding: chosen[0].folder)
    let tags = try git.tags(matching: pattern)
    guard !tags.isEmpty else { throw git.absence(ofTagsMatching: pattern) }
    // By their names, since a file system may take V1 for v1.
    let existing = chosen.map { Set((try? Files.names(in: $0.releaseFolder)) ?? []) }
    let open = tags.filter { tag in existing.contains { (try? tag.fileName()).map($0.contains) != true } }
    let reader = try TagReader(of: configurations, in: git, inputs: inputs)
    var written: [Int] = []
    var borrowing: [Int] = []
    var invalid: [String: [Int]] = [:]
    var files: [String: [String: [Int]]] = [:]
    // The newest first, since a schema is recognised by its likeness to the next one.
    for (done, tag) in open.enumerated().reversed() {
      progress(open.count - 1 - done, open.count)
      func shown(_ text: String) -> String { reader.copy.shown(text, as: tag.description) }
      do {
        let file = try tag.fileName()
        let projects = try reader.projects(at: tag.description)
        let shipments = zip(projects, ProjectModels.of(projects.map(\.workspace))).map {
          Shipment($0.workspace, models: $1, hasOwnSchema: $0.hasOwnSchema, later: $0.laterSchema)
        }
        guard !shipments.allSatisfy(\.isEmpty) else {
          let absence = Finding(.nothingToCheck, "no operation or contract was found in it", at: nil)
          throw FatalFindings(shipments.flatMap(\.unread) + projects.flatMap(\.unread) + [absence])
        }
        for index in shipments.indices where !shipments[index].isEmpty && !existing[index].contains(file) {
          let unread = projects[index].unread + shipments[index].unread
          let path = FilePath.join(chosen[index].releaseFolder, file)
          guard try Files.create(text(of: shipments[index], unread: unread.map { shown(Self.line($0)) }), at: path)
          else {
            throw Self.taken(path)
          }
          findings += unread.map { Self.finding($0, saying: "\(tag) is locked without what couldn't be read", shown) }
          written.append(done)
          if !projects[index].hasOwnSchema { borrowing.append(done) }
          for name in shipments[index].invalidNames where projects[index].hasOwnSchema {
            invalid[name, default: []].append(done)
          }
        }
        let isWhole = !inputs.namesReleaseFiles && projects.count == configurations.count
        for path in isWhole ? uncovered(projects.map(\.workspace)).map(reader.name) : [] {
          files[Self.leftOut, default: [:]][path, default: []].append(done)
        }
        for path in projects.flatMap(\.strays) { files[Self.takenIn, default: [:]][path, default: []].append(done) }
      } catch {
        let cause = (error as? Git.Failure).map { Finding(.unreadableFile, "git says: \($0.complaint)", at: nil) }
        var finding = Self.finding(
          cause ?? FatalFindings(error).findings[0], saying: "the tag \(tag) wasn't locked", shown)
        // No baseline's entry excuses this.
        finding.culprit = tag.description
        findings.append(finding)
      }
    }
    findings.reverse()
    for (heading, paths) in files.sorted(by: { $0.key < $1.key }) {
      lines += Self.list(heading, paths.sorted { $0.key < $1.key }.map { "\($0), in \(open.runs(at: Set($1)))" })
    }
    for (name, positions) in invalid.sorted(by: { $0.key < $1.key }) {
      lines.append("\(name) was invalid in \(open.runs(at: Set(positions))), and no later change is blamed for that.")
    }
    if !borrowing.isEmpty {
      lines.append(
        "Git has no whole schema for \(open.runs(at: Set(borrowing))), so a change since then is noticed only if it makes an operation invalid."
      )
    }
    if !files.isEmpty || !borrowing.isEmpty || Set(written).count < open.count {
      lines.append(
        "To read a tag another way, delete any lock of it, and name its files with --schema, --operations and --sources."
      )
    }
    if (try? git.isShallow()) == true {
      lines.append("This clone is shallow, so it may lack tags; to lock those too, run `git fetch --unshallow --tags`.")
    }
    if open.count < tags.count { lines.append("\(counted(tags.count - open.count, "tag")) had a lock already.") }
    guard !written.isEmpty else { return }
    let folder = chosen.count == 1 ? chosen[0].releaseFolder : chosen[0].allReleasesFolder
    lines.append(
      "Wrote \(counted(written.count, "lock")) in \(folder), for \(open.runs(at: Set(written))). Commit \(written.count == 1 ? "it" : "them")."
    )
  }

  private static func list(_ heading: String, _ items: [String]) -> [String] {
    let more = items.count > 10 ? ["and \(items.count - 10) more"] : []
    return items.isEmpty ? [] : [heading] + (items.prefix(10) + more).map { "  " + $0 }
  }

  private func text(of shipment: Shipment, unread: [String]) throws -> [UInt8] {
    Array(
      try shipment.lockText(unread: unread, redact: Redactor(inputs.network.headers).ignoringAllButTokens.redact).utf8)
  }

  /// What a lock says of something that couldn't be read. A message may quote a secret, so it isn't kept.
  private static func line(_ finding: Finding) -> String {
    "\(finding.location.map { "\($0.path):\($0.position.line)" } ?? finding.message) (\(finding.code.rawValue))"
  }

  /// A finding about a tag's file, which the user can neither open nor edit.
  private static func finding(_ cause: Finding, saying outcome: String, _ shown: (String) -> String) -> Finding {
    var finding = cause
    let words = cause.message.split(separator: "; to waive this").first ?? ""
    finding.message = "\(outcome): " + shown((cause.location.map { "\($0): " } ?? "") + words)
    finding.cause = "\(cause.code) \(cause.subject) \(cause.detail ?? finding.message)"
    finding.location = nil
    finding.notes = []
    return finding
  }

  private static func taken(_ path: String) -> Finding {
    let message =
      "\(path) exists, and a release is never rewritten; choose another name, or delete the file to replace it"
    return Finding(.unwritableFile, message, at: nil)
  }
}

extension Inputs {
  var namesReleaseFiles: Bool { !(paths + operations + sources + fixtures).isEmpty }

  /// A release whose files the command line names is another client's, and has none of the configuration's.
  func applyForRelease(to configuration: inout Configuration) {
    apply(to: &configuration)
    guard namesReleaseFiles else { return }
    configuration.replacePaths(operations: operations, sources: sources, fixtures: fixtures, contracts: paths)
  }
}
