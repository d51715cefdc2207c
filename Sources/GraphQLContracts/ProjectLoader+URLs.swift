import ContractCore
import Foundation

extension ProjectLoader {
  /// A schema and the app's operations are parsed once per process.
  private static let sharedCache = LoadCache()

  /// The loader for what a test names.
  init(contracts: [URL], schema: URL?, config: URL?) throws {
    var configuration = try config.map { try Configuration(path: Self.path(of: $0)) } ?? .detached
    if let schema { configuration.schema = [try Self.path(of: schema)] }
    self.init(configuration, scope: .contracts(in: try contracts.map(Self.path)))
    cache = Self.sharedCache
  }

  private static func path(of url: URL) throws -> String {
    guard url.isFileURL || url.scheme == nil else { throw SchemaLoader.refusal(of: url.absoluteString) }
    return url.path
  }
}
