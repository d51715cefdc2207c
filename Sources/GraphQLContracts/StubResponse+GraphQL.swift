import ContractCore
import Foundation
import GraphQLSyntax

/// Replies of a GraphQL server, all with status 200. A string among `errors` stands for an error with that message.
extension StubResponse {
  /// `{ "data": data }`.
  public static func graphQL(data: ContractValue) -> StubResponse { ok(body: .json(["data": data])) }

  /// These errors, with `data` if it is given.
  public static func graphQL(data: ContractValue? = .none, errors: [ContractValue]) -> StubResponse {
    ok(body: StubBody(.value(Value(data: data?.value, errors: ContractValue(errors).value))))
  }

  /// Errors from a literal that has variables in it, with `data` if it is given.
  @_disfavoredOverload
  public static func graphQL(data: ContractValue? = .none, errors: [any ContractValueConvertible]) -> StubResponse {
    graphQL(data: data, errors: errors.map(\.contractValue))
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
  public static func graphQL(data: Any, errors: [any ContractValueConvertible] = [], using encoder: JSONEncoder? = nil)
    -> StubResponse
  {
    ok(body: StubBody(converting: data, using: encoder) { .value(Value(data: $0, errors: list(errors))) })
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
  )
    -> StubResponse
  {
    ok(body: StubBody(converting: data, using: encoder) { .fill($0, errors: list(errors)) })
  }

  private static func list(_ errors: [any ContractValueConvertible]) -> Value? {
    errors.isEmpty ? nil : errors.contractValue.value
  }
}
