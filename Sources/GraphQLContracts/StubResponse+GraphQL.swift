import ContractBase
import Foundation

// `data:`, `filling:` and `StubBody.json` each take any value, and Swift has no one type for that:
// - `ContractValue` takes a plain literal, and alone keeps the order of its keys.
// - A dictionary takes a literal with variables, where `Any` would refuse `.null` and warn of an optional. Its key is
//   generic, or the compiler would choose it for a plain literal too.
// - `Any` takes the rest.

/// Replies of a GraphQL server, all with status 200. A string among `errors` stands for an error with that message.
extension StubResponse {
  /// A reply with this `data` and these `errors`. One that has errors may leave `data` out.
  public static func graphQL(data: ContractValue? = .none, errors: [ContractValue] = []) -> StubResponse {
    ok(body: StubBody(.value(result(data: data?.value, errors: errors))))
  }

  /// `data` from a literal that has variables or optionals in it.
  @_disfavoredOverload
  public static func graphQL<Key: StringProtocol>(
    data: [Key: any ContractValueConvertible], errors: [any ContractValueConvertible] = []
  ) -> StubResponse {
    graphQL(data: data as Any, errors: errors)
  }

  /// `data` from any Swift value, such as a `[String: Any]` or a model; see ``ContractValue/init(any:using:file:line:)``.
  @_disfavoredOverload
  public static func graphQL(
    data: Any? = nil, errors: [any ContractValueConvertible] = [], using encoder: JSONEncoder? = nil
  ) -> StubResponse {
    let body = StubBody(converting: data, using: encoder) { converted in
      .value(result(data: data == nil ? nil : converted, errors: errors))
    }
    return ok(body: body)
  }

  /// A reply with the given part of `data`, and with a made-up value for whatever else the request selects.
  ///
  /// A key is a response key, or else a field's name. It is type-checked, and sent only if it is selected. A field that
  /// the `path` of an error names is null. The stub needs a schema.
  public static func graphQL(filling data: ContractValue, errors: [ContractValue] = []) -> StubResponse {
    ok(body: StubBody(.fill(data.value, errors: list(errors))))
  }

  /// A filled reply, from a literal that has variables or optionals in it.
  @_disfavoredOverload
  public static func graphQL<Key: StringProtocol>(
    filling data: [Key: any ContractValueConvertible], errors: [any ContractValueConvertible] = []
  ) -> StubResponse {
    graphQL(filling: data as Any, errors: errors)
  }

  /// A filled reply, from any Swift value, such as a `[String: Any]` or a model; see ``ContractValue/init(any:using:file:line:)``.
  @_disfavoredOverload
  public static func graphQL(
    filling data: Any, errors: [any ContractValueConvertible] = [], using encoder: JSONEncoder? = nil
  ) -> StubResponse {
    ok(body: StubBody(converting: data, using: encoder) { .fill($0, errors: list(errors)) })
  }

  /// With neither data nor errors, `data` is null.
  private static func result(data: Value?, errors: [any ContractValueConvertible]) -> Value {
    Value(data: errors.isEmpty ? data ?? Value(.null) : data, errors: list(errors))
  }

  private static func list(_ errors: [any ContractValueConvertible]) -> Value? {
    errors.isEmpty ? nil : errors.contractValue.value
  }
}
