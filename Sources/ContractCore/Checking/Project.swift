import GraphQLSyntax
import GraphQLTypes

/// What contracts are checked against: a schema, the app's operations, and the configuration.
package final class Project: Sendable {
  package let schema: Schema
  package let catalog: OperationCatalog
  let shared: SharedConfiguration
  package let validator: OperationValidator
  package let bodyChecker: BodyChecker
  package let samples: SampleValues

  package init(schema: Schema, catalog: OperationCatalog, configuration: Configuration) {
    self.schema = schema
    self.catalog = catalog
    shared = SharedConfiguration(configuration)
    validator = OperationValidator(schema: schema, dialect: configuration.dialect)
    bodyChecker = BodyChecker(schema: schema, dialect: configuration.dialect)
    samples = SampleValues(schema: schema, dialect: configuration.dialect)
  }

  package var configuration: Configuration { shared.value }
  package var rules: Rules { configuration.rules }

  package func findings(of operation: AppOperation) -> JudgedFindings { rules.judge(validate(operation)) }

  func validate(_ operation: AppOperation) -> [Finding] { operation.findings(by: validator, in: catalog) }

  /// The faults of the operations' files that belong to no one operation.
  package var operationFileFindings: JudgedFindings { rules.judge(catalog.files.flatMap(\.faults)) }
}
