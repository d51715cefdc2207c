import GraphQLContracts
import GraphQLSyntax
import GraphQLTypes

/// Loads schemas from files, folders, globs, URLs and git.
package enum SchemaSource {
  /// The older side of a comparison.
  package struct Older: Sendable {
    package let name: String
    package let schema: Schema
    package let lock: SchemaLock?
  }

  /// The schema as far as it can be built, whether or not it is usable.
  package static func build(_ sources: [String], network: NetworkOptions) throws -> BuiltSchema {
    try SchemaLoader.build(inputs(sources, network: network))
  }

  package static func usable(_ sources: [String], network: NetworkOptions) throws -> BuiltSchema {
    let built = try build(sources, network: network)
    try SchemaLoader.requireUsable(built)
    return built
  }

  /// Judges a schema by the specification alone. It throws only if there is no text to judge.
  package static func check(_ sources: [String], network: NetworkOptions) throws -> Verification {
    let inputs = try inputs(sources, network: network)
    var findings: [Finding]
    do {
      let built = try SchemaLoader.build(inputs)
      findings = built.fatalFaults + built.tolerableFaults()
    } catch let finding as Finding where finding.code == .syntaxError {
      findings = [finding]
    }
    findings.sort {
      ($0.location?.path ?? "", $0.location?.span.start ?? 0) < ($1.location?.path ?? "", $1.location?.span.start ?? 0)
    }
    var verification = Verification()
    verification.cases = [
      CaseResult(.file, name: inputs[0].source.path, at: inputs[0].source.start, findings: findings)
    ]
    verification.cases[0].decide(isStrict: true)
    return verification
  }

  /// A schema to compare. It may be a lock, and need have no query root. `git:REF` means `current` as it was then.
  package static func comparable(_ source: String, current: [String], lockPath: String?, network: NetworkOptions) throws
    -> Older
  {
    let inputs =
      try source.hasPrefix("git:")
      ? GitHistory(reference: String(source.dropFirst(4))).schema(current, lockPath: lockPath)
      : inputs([source], network: network)
    let name = Configuration.isURL(source) ? RequestURL(source).redacted : source
    if inputs.count == 1, try SchemaLock.isLock(inputs[0].source) {
      let lock = try SchemaLock(TextFile.parsing(inputs[0].source) { try Parser.parse($0) })
      return Older(name: name, schema: lock.schema, lock: lock)
    }
    let built = try SchemaLoader.build(inputs)
    if built.fatalFaults.contains(where: { $0.code != .missingQueryRoot }) { try SchemaLoader.requireUsable(built) }
    return Older(name: name, schema: built.schema, lock: nil)
  }

  /// The changes that `contracts diff` reports.
  package static func changes(from old: String, to new: String, network: NetworkOptions) throws -> [SchemaChange] {
    let newer = try comparable(new, current: [old], lockPath: nil, network: network)
    let older = try comparable(old, current: [new], lockPath: nil, network: network)
    if let lock = older.lock, newer.lock == nil { return lock.changes(to: newer.schema) }
    return SchemaDiff.changes(from: older.schema, to: newer.schema)
  }

  private static func inputs(_ sources: [String], network: NetworkOptions) throws -> [SchemaLoader.Input] {
    var seen: Set<Files.Identity> = []
    return try sources.flatMap { source -> [SchemaLoader.Input] in
      if Configuration.isURL(source) { return [SchemaLoader.Input(try SchemaDownload.fetch(source, network: network))] }
      return try SchemaLoader.files(of: source).filter { seen.insert($0.status.identity).inserted }.map(
        SchemaLoader.read)
    }
  }
}
