import ContractRunner
import GraphQLContracts
import GraphQLSyntax

/// `contracts fix`: mends bodies in memory, pass after pass, since one mend can uncover the next.
package struct Repair {
  private struct Draft {
    let path: String
    let original: [UInt8]
    var bytes: [UInt8]
    var log: [(line: Int, code: FindingCode, text: String)] = []
  }

  private static var passLimit: Int { 12 }

  private var workspace: Workspace
  private var drafts: [Files.Identity: Draft] = [:]
  /// Files whose edits didn't read back, which are left as they were.
  private var abandoned: Set<Files.Identity> = []
  private var remaining: [Finding] = []

  package init(_ workspace: Workspace) throws {
    self.workspace = workspace
    var survey = try survey()
    guard !survey.notes.isEmpty || !survey.faults.isEmpty else { throw workspace.nothingToCheck() }
    let unreadable = survey.unreadable
    var disputed: [Mend] = []
    for _ in 0..<Self.passLimit {
      let decision = MendArbiter.decide(survey.notes)
      disputed = decision.disputed
      var didChange = false
      for (file, mends) in decision.accepted where !abandoned.contains(file) {
        didChange = try apply(mends, to: file) || didChange
      }
      guard didChange else { break }
      survey = try self.survey()
      let broken = survey.unreadable.filter { $0.value > unreadable[$0.key] ?? 0 }.keys
      guard !broken.isEmpty else { continue }
      abandoned.formUnion(broken.allSatisfy { drafts[$0] != nil } ? Array(broken) : Array(drafts.keys))
      drafts = drafts.filter { !abandoned.contains($0.key) }
      survey = try self.survey()
    }
    let places = Set(disputed.compactMap(\.finding.location))
    remaining =
      survey.faults
      + survey.notes.flatMap { notes in
        notes.findings.filter(\.isError).map { finding in
          let isDisputed = finding.location.map(places.contains) == true
          return finding.noting(
            isDisputed
              ? "not mended: this text is shared with a contract that needs it as it is"
              : "not mended, in this contract", at: notes.owner)
        }
      }
  }

  private mutating func survey() throws -> (
    notes: [MendCollector.Notes], faults: [Finding], unreadable: [Files.Identity: Int]
  ) {
    var configuration = workspace.project.configuration
    configuration.reader.drafts = drafts.mapValues(\.bytes)
    let project = Project(
      schema: workspace.project.schema, catalog: workspace.project.catalog, configuration: configuration)
    workspace.project = project
    let (notes, faults) = workspace.mapContracts { MendCollector.notes(for: $0, in: project) }
    var unreadable: [Files.Identity: Int] = [:]
    for finding in faults + notes.flatMap(\.findings)
    where finding.isError && (!finding.code.isConfigurable || [.invalidJSON, .duplicateKey].contains(finding.code)) {
      if let file = finding.location.flatMap({ Files.status($0.path) }) { unreadable[file.identity, default: 0] += 1 }
    }
    return (notes, faults, unreadable)
  }

  /// Makes the edits that don't overlap; the others come up again in the next pass. Returns whether there were any.
  private mutating func apply(_ mends: [Mend], to file: Files.Identity) throws -> Bool {
    let edits = mends.compactMap { mend in TextEditor.edit(for: mend).map { (mend: mend, edit: $0) } }
      .sorted { ($0.edit.range.lowerBound, $0.edit.range.count) < ($1.edit.range.lowerBound, $1.edit.range.count) }
    guard let source = edits.first?.mend.location.resolved.source else { return false }
    var draft = try drafts[file] ?? { Draft(path: source.path, original: $0, bytes: $0) }(Files.read(source.path))
    var (text, copied, lastInsertion) = ([UInt8](), 0, -1)
    for (mend, edit) in edits where edit.range.lowerBound >= copied {
      // Each key that goes into an empty object is written as if it were the only one.
      if edit.range.isEmpty, edit.range.lowerBound == lastInsertion, case .add(_, _, let object) = mend.action,
        object.members?.isEmpty == true
      {
        text += ", ".utf8
      }
      lastInsertion = edit.range.lowerBound
      text += source.bytes[copied..<edit.range.lowerBound] + edit.text.utf8
      copied = edit.range.upperBound
      draft.log.append((mend.location.position.line, mend.finding.code, mend.summary))
    }
    draft.bytes = TextFile.Encoding(of: draft.original).encode(text + source.bytes[copied...])
    drafts[file] = draft
    return true
  }

  private var changed: [Draft] { drafts.values.filter { $0.bytes != $0.original }.sorted { $0.path < $1.path } }

  package func write() throws {
    for draft in changed where try Files.read(draft.path) != draft.original {
      throw Finding(.unwritableFile, "\(draft.path) changed while it was being mended, so nothing was written", at: nil)
    }
    for draft in changed { try Files.write(draft.bytes, to: draft.path) }
  }

  /// For a terminal, control characters are spelled out; for a pipe, the diff applies byte for byte.
  package func diff(forTerminal: Bool) -> [UInt8] {
    changed.flatMap { draft -> [UInt8] in
      let texts = [draft.original, draft.bytes].map {
        $0.contains(0) ? (try? TextFile.decode($0, path: ""))?.bytes ?? $0 : $0
      }
      let diff = UnifiedDiff.text(from: texts[0], to: texts[1], path: draft.path)
      guard forTerminal else { return diff }
      return diff.split(whereSeparator: \.isLineBreak).flatMap {
        ($0.map { $0 == "\t" ? 0x20 : $0 }.text.printable + "\n").utf8
      }
    }
  }

  package func outcome(isDryRun: Bool, isVerbose: Bool) -> AuthoringOutcome {
    var lines: [String] = []
    for draft in changed {
      // These two invent nothing and lose nothing, and come by the hundred.
      let routine: KeyValuePairs<FindingCode, String> = [
        .placeholderTypename: "placeholder __typename", .trailingComma: "trailing comma",
      ]
      let isFolded = { (code: FindingCode) in !isVerbose && routine.contains { $0.key == code } }
      lines += draft.log.filter { !isFolded($0.code) }.sorted { $0.line < $1.line }.map {
        "\(draft.path):\($0.line): \($0.text)"
      }
      let counts = routine.map { code, noun in (draft.log.count { $0.code == code && isFolded(code) }, noun) }.filter {
        $0.0 > 0
      }
      if !counts.isEmpty { lines.append("\(draft.path): mended \(listed(counts.map(counted), "and"))") }
    }
    let count = changed.reduce(0) { $0 + $1.log.count }
    let done =
      count == 0
      ? "Nothing to mend"
      : "\(isDryRun ? "Would make" : "Made") \(counted(count, "edit")) in \(counted(changed.count, "file"))"
    lines.append(done + (remaining.isEmpty ? "." : "; \(counted(remaining.count, "error")) must be mended by hand."))
    return AuthoringOutcome(lines: lines, problems: remaining)
  }
}
