import GraphQLContracts

extension ContractFinding {
  /// The finding without its place, which a test framework shows by itself.
  var testMessage: String { (["\(message) [\(code)]"] + notes).joined(separator: "\n") }
}
