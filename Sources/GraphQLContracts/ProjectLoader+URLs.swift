import ContractCore
import Foundation
import GraphQLSyntax

extension ProjectLoader {
  /// A schema and the app's operations are parsed once per process.
  private static let sharedCache = LoadCache()

  /// The loader for what a test names.
  init(contracts: [URL], schema: URL?, config: URL?) throws {
    var projects = try (config.map { try Configuration(path: Self.path(of: $0)) } ?? .detached).projects
    let schema = try schema.map(Self.path)
    let chosen = try Self.position(ofProjectWith: schema, among: projects)
    for index in projects.indices { projects[index].isInRun = index == chosen }
    if let schema { projects[chosen].schema = [schema] }
    self.init(projects, scope: .contracts(in: try contracts.map(Self.path)))
    cache = Self.sharedCache
  }

  private static func position(ofProjectWith schema: String?, among projects: [Configuration]) throws -> Int {
    guard projects.count > 1 else { return 0 }
    if let schema, let position = projects.firstIndex(where: { $0.isOwn(schema: schema) }) { return position }
    let names = listed(projects.compactMap(\.projectName), "and")
    let message = "the configuration has the projects \(names); choose one by passing its own schema as `schema:`"
    throw Finding(.invalidConfiguration, message, at: nil)
  }

  private static func path(of url: URL) throws -> String {
    guard url.isFileURL || url.scheme == nil else { throw SchemaLoader.refusal(of: url.absoluteString) }
    return url.path
  }
}
