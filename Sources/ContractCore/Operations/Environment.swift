/// What contracts answer in: a project or, for a stub that has no schema, only settings.
package struct Environment: Sendable {
  package let project: Project?
  package let settings: Settings

  package static func project(_ project: Project) -> Environment {
    Environment(project: project, settings: project.settings)
  }

  package static func schemaless(_ settings: Settings) -> Environment { Environment(project: nil, settings: settings) }

  package var catalog: OperationCatalog { project?.catalog ?? .empty }
}
