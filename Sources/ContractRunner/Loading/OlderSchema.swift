import ContractBase
import ContractFiles
import ContractLoading
import GraphQLTypes

/// What a project's schema is compared with: `--against`, or else its lock, or else the schema's own past in git.
enum OlderSchema {
  case found(SchemaSource.Older)
  /// There is no earlier schema, so nothing has drifted.
  case none
  /// There should be one, and it can't be had.
  case unavailable(Finding)

  /// It throws if `--against` or the lock can't be read.
  init(of current: Schema, in configuration: Configuration, inputs: Inputs) throws {
    let sources = try configuration.schemaSources()
    if let source = inputs.against ?? (Files.hasEntry(configuration.lockPath) ? configuration.lockPath : nil) {
      self = .found(
        try SchemaSource.comparable(source, current: sources, lockPath: configuration.lockPath, network: inputs.network)
      )
    } else if let lock = configuration.lock {
      let message = "\(lock) doesn't exist, though `lock` names it, so drift wasn't checked; run `contracts lock`"
      self = .unavailable(
        Finding(.emptyPath, message, at: .line(1, of: configuration.path ?? lock)).waivable(by: .rule))
    } else {
      self = Self.inGit(of: current, at: sources)
    }
  }

  var older: SchemaSource.Older? { if case .found(let older) = self { older } else { nil } }

  var doubts: [Finding] {
    switch self {
    case .found(let older): older.doubts.map { $0.waivable(by: .rule) }
    case .none: []
    case .unavailable(let finding): [finding]
    }
  }

  private static func inGit(of current: Schema, at sources: [String]) -> OlderSchema {
    do {
      return try SchemaHistory(of: current, at: sources)?.earlier().map(OlderSchema.found) ?? .none
    } catch {
      let cause =
        (error as? Git.Failure).map { "git says: \($0.complaint)" } ?? FatalFindings(error).findings[0].message
      let message =
        "there is no lock, and the earlier schema can't be had from git, so drift wasn't checked: \(cause); "
        + "run `contracts lock`, and commit the lock"
      let place = Location.line(1, of: current.definition.location.path)
      return .unavailable(Finding(.unreadEntry, message, at: place).waivable(by: .rule))
    }
  }
}
