import ContractBase
import GraphQLSyntax

extension [Value.Member] {
  /// What an argument stands for, if these are the values of variables. Nil for a variable that has none.
  func resolve(_ written: Value) -> Value? { if let name = written.variable { self[name] } else { written } }
}

extension Directive {
  /// The value of its `if`, where that is known.
  func condition(given variables: [Value.Member]) -> Bool? { arguments[.if].flatMap(variables.resolve)?.boolean }
}
