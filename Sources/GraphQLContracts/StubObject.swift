import ContractBase

/// An object that filled and generated replies take their values from, wherever it turns up in them.
///
/// It stands wherever an endpoint can. With no `id`, it gives the defaults of its type, or the fields of a root type.
public struct StubObject: StubEndpoint {
  /// What it says.
  public let definition: StubDefinition

  /// Declares an object of the type that has this name in the schema. Its fields are type-checked when it is added.
  public init(
    _ type: String, _ fields: ContractValue, scenario: String? = nil, unchecked: String? = nil,
    file: StaticString = #filePath, line: UInt = #line
  ) {
    definition = StubDefinition(
      .objects([Value.Member(Name(type), fields.value)]), scenario: scenario, unchecked: unchecked,
      response: .graphQL(), file: file, line: line)
  }

  /// Declares an object from a literal that has variables or optionals in it.
  @_disfavoredOverload
  public init<Key: StringProtocol>(
    _ type: String, _ fields: [Key: any ContractValueConvertible], scenario: String? = nil, unchecked: String? = nil,
    file: StaticString = #filePath, line: UInt = #line
  ) {
    let members = fields.map { Value.Member(Name(String($0)), $1.contractValue.value) }.sorted { $0.key < $1.key }
    definition = StubDefinition(
      .objects([Value.Member(Name(type), Value(.object(members)))]), scenario: scenario, unchecked: unchecked,
      response: .graphQL(), file: file, line: line)
  }
}
