/// What contracts answer in: a project or, for a stub that has no schema, only a configuration.
package struct Setting: Sendable {
  package let project: Project?
  private let shared: SharedConfiguration

  package static func project(_ project: Project) -> Setting { Setting(project: project, shared: project.shared) }

  package static func schemaless(_ configuration: Configuration) -> Setting {
    Setting(project: nil, shared: SharedConfiguration(configuration))
  }

  package var catalog: OperationCatalog { project?.catalog ?? .empty }
  package var configuration: Configuration { shared.value }
}

/// A configuration has dozens of references, so it is passed around as one.
final class SharedConfiguration: Sendable {
  let value: Configuration

  init(_ value: Configuration) { self.value = value }
}
