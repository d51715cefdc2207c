import ContractBase
import ContractCore
import Foundation

/// The body of a stubbed response.
///
/// In all but `data` and `file`, `{{key}}` is replaced from `templateData`, and `{{variables.key}}` from the request.
/// A body may also be a Mustache template, with sections, partials and the stub's ``StubCache``.
public struct StubBody: Sendable {
  let body: Body

  init(_ content: Body.Content, contentType: String? = nil, templateData: [String: ContractValue] = [:]) {
    var body = Body(content, contentType: contentType)
    body.templateData = ContractValue(templateData).value
    self.body = body
  }

  init(converting value: Any?, using encoder: JSONEncoder?, as content: (Value) -> Body.Content) {
    do {
      // Bytes on their own are JSON text, though a model's are a string in Base64.
      let text = (value as? Data).map { Source(path: "", bytes: Array($0)) }
      self.init(
        content(
          try text.map { try JSONParser.parse($0).root.placed(at: .none) } ?? Value(converting: value, using: encoder)))
    } catch {
      self.init(.failure(Finding(error).message))
    }
  }

  /// No body.
  public static let empty = StubBody(.empty)

  /// A JSON value.
  public static func json(_ value: ContractValue, templateData: [String: ContractValue] = [:]) -> StubBody {
    StubBody(.value(value.value), templateData: templateData)
  }

  /// A JSON value, written as a literal that has variables or optionals in it.
  @_disfavoredOverload
  public static func json<Key: StringProtocol>(_ value: [Key: any ContractValueConvertible]) -> StubBody {
    json(value as Any)
  }

  /// The JSON of any Swift value, as ``ContractValue/init(any:using:file:line:)`` makes it, or in `Data`. If it has none, the stub
  /// reports that.
  @_disfavoredOverload
  public static func json(_ value: Any, using encoder: JSONEncoder? = nil) -> StubBody {
    StubBody(converting: value, using: encoder) { .value($0) }
  }

  /// JSON text, sent as it is written.
  public static func json(text: String, templateData: [String: ContractValue] = [:]) -> StubBody {
    StubBody(.json(Value(text)), templateData: templateData)
  }

  /// The JSON of a model, with `null` for its nil properties, and with `JSONEncoder`'s own default for dates.
  public static func json(encoding value: some Encodable, using encoder: JSONEncoder = JSONEncoder()) -> StubBody {
    json(value, using: encoder)
  }

  /// A value, or a string of YAML. It is sent as YAML, but by a GraphQL endpoint as JSON.
  public static func yaml(_ value: ContractValue, templateData: [String: ContractValue] = [:]) -> StubBody {
    StubBody(.yaml(value.value), templateData: templateData)
  }

  /// Text, as `text/plain` unless `contentType` says otherwise.
  public static func text(_ text: String, contentType: String? = nil, templateData: [String: ContractValue] = [:])
    -> StubBody
  {
    StubBody(.text(Value(text)), contentType: contentType, templateData: templateData)
  }

  /// Bytes, sent as they are.
  public static func data(_ data: Data, contentType: String? = nil) -> StubBody {
    StubBody(.data(Array(data)), contentType: contentType)
  }

  /// A file, sent byte for byte but for configured substitutions. Its extension gives the default content type.
  public static func file(_ url: URL, contentType: String? = nil) -> StubBody {
    StubBody(.file(url.path, .none), contentType: contentType)
  }

  /// The file `name.json` of `folder`, or else of the configuration's `templates` folder.
  public static func template(
    _ name: String, in folder: URL? = nil, contentType: String? = nil, templateData: [String: ContractValue] = [:]
  ) -> StubBody {
    StubBody(.template(name, folder: folder?.path, .none), contentType: contentType, templateData: templateData)
  }
}
