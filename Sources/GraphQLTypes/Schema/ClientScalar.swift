import ContractBase

/// The Swift type that Apollo iOS reads a custom scalar as. It narrows what a reply may hold, and not what is sent.
package enum ClientScalar: String, Sendable {
  case string = "String"
  case int = "Int"
  case double = "Double"
  case bool = "Bool"

  /// Apollo iOS reads a number into a String.
  func accepts(_ value: Value) -> Bool {
    switch self {
    case .string: value.string != nil || value.number != nil
    case .int, .double: value.number != nil
    case .bool: value.boolean != nil
    }
  }

  var phrase: String {
    let kind = self == .string ? "a string" : self == .bool ? "true or false" : "a number"
    return "\(kind) (the app's typealias reads it as \(rawValue))"
  }

  /// The value, or else one like it that can be read.
  func fitted(_ value: Value) -> Value {
    accepts(value) ? value : self == .string ? Value(value.json) : self == .bool ? Value(.boolean(true)) : Value(1)
  }
}
