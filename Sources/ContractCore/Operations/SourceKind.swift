/// What kind of code a Swift file is.
package struct SourceKind: Hashable, Sendable {
  package var isTest = false
  package var isGenerated = false
  /// Whether it is Apollo's generated code, whose selection sets are its operations' models.
  package var isApollos = false

  package init() {}
}
