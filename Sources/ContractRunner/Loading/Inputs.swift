import ContractCore
import ContractFiles

/// Where the command line says that things are. What is empty comes from the configuration, or else has a default.
package struct Inputs: Sendable {
  package var paths: [String] = []
  package var schema: [String] = []
  package var operations: [String] = []
  package var configurationPath: String?
  package var network = NetworkOptions()

  package init() {}

  /// The configuration, with these flags in place of its own.
  package func configuration() throws -> Configuration {
    let path = configurationPath ?? Configuration.defaultNames.first(where: Files.exists)
    var configuration = try path.map(Configuration.init) ?? Configuration()
    if !schema.isEmpty {
      let own = (try? configuration.schemaSources().map(Files.realPath)) ?? []
      configuration.hasForeignSchema = !schema.map { Files.realPath(SchemaLoader.locate($0)) }.allSatisfy { path in
        own.contains { FilePath.folder($0, holds: path) }
      }
      configuration.schema = schema
    }
    if !operations.isEmpty { configuration.operations = operations }
    return configuration
  }

  /// The project, with the cases that the paths choose.
  package func workspace(timings: Timings = Timings()) throws -> Workspace {
    try workspace(of: configuration(), scope: paths.isEmpty ? .whole : .cases(in: paths), timings: timings)
  }

  /// The project itself, if the paths lie outside it and so left it unread. It may share files with them.
  package func project(beside workspace: Workspace) -> Workspace? {
    paths.isEmpty || !workspace.contracts.choice.isAll ? nil : try? self.workspace(of: configuration(), scope: .whole)
  }

  package func workspace(of configuration: Configuration, scope: Scope, timings: Timings = Timings()) throws
    -> Workspace
  {
    var loader = ProjectLoader(configuration, scope: scope)
    loader.download = network.downloadSchema
    loader.timings = timings
    return try loader.workspace()
  }
}
