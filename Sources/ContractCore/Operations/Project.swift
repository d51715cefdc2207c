import ContractBase
import GraphQLTypes

/// What contracts are checked against: a schema, the app's operations, and the settings.
package final class Project: Sendable {
  package let schema: Schema
  package let catalog: OperationCatalog
  package let settings: Settings
  package let validator: OperationValidator
  package let bodyChecker: BodyChecker
  package let samples: SampleValues

  package init(schema: Schema, catalog: OperationCatalog, settings: Settings) {
    self.schema = schema
    self.catalog = catalog
    self.settings = settings
    validator = OperationValidator(schema: schema, conventions: settings.conventions)
    bodyChecker = BodyChecker(schema: schema, conventions: settings.conventions)
    samples = SampleValues(schema: schema, conventions: settings.conventions)
  }

  package var rules: Rules { settings.rules }

  package func findings(of operation: AppOperation) -> JudgedFindings { rules.judge(validate(operation)) }

  package func validate(_ operation: AppOperation) -> [Finding] { operation.findings(by: validator, in: catalog) }

  /// The faults of the operations' files that belong to no one operation.
  package var operationFileFindings: JudgedFindings { rules.judge(catalog.files.flatMap(\.faults)) }
}
