import ContractBase
import ContractCore
import ContractFiles
import ContractLoading
import GraphQLSyntax
import GraphQLTypes

/// Loads schemas from files, folders, globs, URLs and git.
package enum SchemaSource {
  /// The older side of a comparison.
  package struct Older: Sendable {
    package let name: String
    package let schema: Schema
    package let lock: SchemaLock?
    var doubts: [Finding] = []
  }

  /// The schema as its sources have it, with what no client sees.
  package static func asWritten(_ sources: [String], network: NetworkOptions) throws -> BuiltSchema {
    try SchemaLoader.usable(inputs(sources, network: network), asWritten: true)
  }

  /// Judges a schema by the specification alone. It throws only if there is no text to judge.
  package static func check(_ sources: [String], network: NetworkOptions) throws -> Verification {
    let inputs = try inputs(sources, network: network)
    var findings: [Finding]
    do {
      let built = try SchemaLoader.build(inputs, asWritten: true)
      try SchemaLoader.refuseAmplifyModel(built.schema)
      findings = built.fatalFaults + built.tolerableFaults()
    } catch let finding as Finding where finding.code == .syntaxError {
      findings = [finding]
    }
    findings.sort {
      ($0.location?.path ?? "", $0.location?.span.start ?? 0) < ($1.location?.path ?? "", $1.location?.span.start ?? 0)
    }
    var verification = Verification()
    verification.cases = [
      CaseResult(
        .file, name: inputs[0].source.path, at: inputs[0].source.start, findings: Rules.standard.judge(findings))
    ]
    verification.cases[0].decide(isStrict: true)
    return verification
  }

  /// A schema to compare. It may be a lock, and need have no query root. `git:REF` means `current` as it was then.
  package static func comparable(_ source: String, current: [String], lockPath: String?, network: NetworkOptions) throws
    -> Older
  {
    let (inputs, layout) = try read(source, current: current, lockPath: lockPath, network: network)
    return try Older(name: title(of: source), inputs: inputs, doubts: layout.doubts)
  }

  static func read(_ source: String, current: [String], lockPath: String?, network: NetworkOptions) throws
    -> (inputs: [SchemaLoader.Input], layout: SchemaLoader.Layout)
  {
    let isCommit = source.hasPrefix("git:")
    let layout = try SchemaLoader.layout(of: isCommit ? [] : [source])
    let inputs =
      try isCommit
      ? GitHistory(reference: String(source.dropFirst(4))).schema(current, lockPath: lockPath)
      : SchemaLoader.read(layout.parts, download: network.downloadSchema)
    return (inputs, layout)
  }

  static func title(of source: String) -> String { SchemaLoader.isURL(source) ? RequestURL(source).redacted : source }

  private static func inputs(_ sources: [String], network: NetworkOptions) throws -> [SchemaLoader.Input] {
    try SchemaLoader.read(SchemaLoader.layout(of: sources).parts, download: network.downloadSchema)
  }
}

extension SchemaSource.Older {
  init(name: String, inputs: [SchemaLoader.Input], doubts: (BuiltSchema) -> [Finding] = { _ in [] }) throws {
    if inputs.count == 1, let format = try SchemaLock.format(of: inputs[0].source) {
      guard format == .uses else {
        let message =
          "this is a release's lock, and no schema; check it with `contracts diff \(name.shellQuoted) SCHEMA`"
        throw Finding(.unusableSchema, message, at: inputs[0].source.start)
      }
      let lock = try SchemaLock(TextFile.parsing(inputs[0].source) { try Parser.parse($0, allowingOlderSDL: true) })
      self.init(name: name, schema: lock.schema, lock: lock)
      return
    }
    let built = try SchemaLoader.build(inputs)
    try SchemaLoader.refuseAmplifyModel(built.schema)
    if built.fatalFaults.contains(where: { $0.code != .missingQueryRoot }) { try SchemaLoader.requireUsable(built) }
    self.init(name: name, schema: built.schema, lock: nil, doubts: doubts(built))
  }
}
