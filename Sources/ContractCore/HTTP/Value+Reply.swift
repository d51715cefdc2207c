import ContractBase

extension Value {
  /// A reply's body. A string among the errors stands for an error with that message.
  package init(data: Value?, errors: Value?) {
    let entries = errors?.items?.map {
      $0.string == nil ? $0 : Value(.object([Member(.message, $0, keySpan: $0.span)]), $0.span)
    }
    self.init(object: ["errors": entries.map { Value(.list($0), errors?.span ?? .none) } ?? errors, "data": data])
    span = data?.span ?? .none
  }
}
