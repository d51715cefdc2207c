import ContractBase
import ContractFiles
import GraphQLTypes

/// What a configuration says about how contracts are read, answered and checked. It never changes.
package final class Settings: Sendable {
  /// A marker in body files, and what stands in its place.
  package struct Substitution: Sendable {
    package enum Replacement: Sendable {
      /// Relative to each body file.
      case file(String)
      case text(String)
    }

    package let marker: [UInt8]
    package let replacement: Replacement

    package init(marker: [UInt8], replacement: Replacement) {
      self.marker = marker
      self.replacement = replacement
    }
  }

  /// Those of no project at all, so that nothing depends on the working directory.
  package static let detached = Settings()

  /// The file that they were read from, if any.
  package let configurationPath: String?
  /// The project's name under `projects`, if it is one of those.
  package let projectName: String?
  /// The project's folder, if there is a project.
  package let folder: String?
  package let templates: String?
  package let conventions: Conventions
  package let dialect: Dialect
  package let rules: Rules
  package let substitutions: [Substitution]
  /// Where contracts and bodies are read from.
  package let reader: FileReader

  package init(
    configurationPath: String? = nil, projectName: String? = nil, folder: String? = nil, templates: String? = nil,
    conventions: Conventions = Conventions(), dialect: Dialect = .contracts, rules: Rules = .standard,
    substitutions: [Substitution] = [], reader: FileReader = FileReader()
  ) {
    self.configurationPath = configurationPath
    self.projectName = projectName
    self.folder = folder
    self.templates = templates
    self.conventions = conventions
    self.dialect = dialect
    self.rules = rules
    self.substitutions = substitutions
    self.reader = reader
  }
}

extension Settings {
  /// The `!` pattern that would leave a fixture out.
  package func waiver(ofFixture path: String) -> Waiver {
    .pattern(FilePath.relative(path, from: folder ?? ""), key: "fixtures")
  }
}
