import ContractCore
import ContractFiles
import GraphQLSyntax

/// Finds the operation that a JSON fixture is a reply to.
struct FixturePairing: Sendable {
  enum Verdict: Sendable {
    /// The best operation, and those that fit nearly as well.
    case paired(ResolvedOperation, rivals: [ResolvedOperation])
    case fitsNothing(String)
    /// JSON that has nothing to do with GraphQL.
    case unrelated
  }

  private let project: Project
  private var byRootKey: [Name: [ResolvedOperation]] = [:]

  init(project: Project) {
    self.project = project
    for operation in project.catalog.operations.map(\.operation) where !operation.isLocal {
      for key in Set(operation.fragments.fields(in: [operation.definition.selectionSet]).map(\.key))
      where key != .typename {
        byRootKey[key, default: []].append(operation)
      }
    }
  }

  func verdict(for path: String) -> Verdict {
    let body: ValueDocument
    do { body = try ReplyRenderer.body(ofFile: path, configuration: project.configuration) } catch {
      let looksLikeReply = (try? TextFile.read(path))?.bytes.offset(of: Array("\"data\"".utf8)) != nil
      let finding = Finding(error)
      return looksLikeReply
        ? .fitsNothing((finding.location.map { "line \($0.position.line): " } ?? "") + finding.message) : .unrelated
    }
    let hasEnvelope = body.root[.data] != nil || body.root[.errors] != nil
    let keys = (hasEnvelope ? body.root[.data] : body.root)?.members?.map(\.key).filter { $0 != .typename } ?? []
    guard hasEnvelope || (!keys.isEmpty && keys.allSatisfy { byRootKey[$0] != nil }) else { return .unrelated }
    var seen: Set<ObjectIdentifier> = []
    // An error's path starts with a root key too.
    let clues = keys + (body.root[.errors]?.items ?? []).compactMap { $0["path"]?.items?.first?.string.map(Name.init) }
    let candidates = clues.flatMap { byRootKey[$0] ?? [] }.filter { seen.insert(ObjectIdentifier($0)).inserted }
    let ranked = candidates.map {
      (operation: $0, cost: cost(of: body, as: $0), likeness: Self.likeness(path, $0.title))
    }
    .sorted { ($0.cost, -$0.likeness, $0.operation.title) < ($1.cost, -$1.likeness, $1.operation.title) }
    guard let best = ranked.first else {
      return .fitsNothing(
        keys.isEmpty ? "it has no data to tell operations apart by" : "no operation selects \(listed(keys))")
    }
    return .paired(
      best.operation,
      rivals: ranked.dropFirst().filter { $0.cost <= best.cost + best.cost / 4 }.map(\.operation))
  }

  /// Stale fixtures lack keys and have spare ones, so each counts; a wrong value says nothing about the operation.
  private func cost(of body: ValueDocument, as operation: ResolvedOperation) -> Int {
    let findings = project.bodyChecker.check(body, against: .operation(operation, variables: []))
    var causes: Set<String> = []
    return findings.reduce(0) { cost, finding in
      guard [.missingField, .unknownField, .unselectedField].contains(finding.code), let path = finding.path,
        causes.insert(path.withoutIndices.dotted).inserted
      else { return cost }
      // A whole root field that is absent or unasked for outweighs any detail.
      return cost + (path.count <= 2 ? 50 : 1) * (finding.code == .unselectedField ? 1 : 2)
    }
  }

  /// How much of the operation's name is in the file's, less what is left over.
  private static func likeness(_ path: String, _ name: String) -> Int {
    func letters(_ text: String) -> [UInt8] { text.lowercased().utf8.filter { $0.isLetter || $0.isDigit } }
    let (file, name) = (letters(FilePath.removingSuffix(FilePath.name(of: path))), letters(name))
    guard name.count >= 3 else { return 0 }
    return (0...name.count - 3).reduce(0) { $0 + (file.offset(of: Array(name[$1..<$1 + 3])) == nil ? -1 : 2) }
  }
}
