import ContractBase
import Foundation

extension ContractValue {
  /// The JSON that a Swift value stands for: a `[String: Any]`, an array, an optional, an enum with a raw value, or an
  /// `Encodable` model, whose nil properties become `null`.
  ///
  /// - Parameters:
  ///   - value: The value. Keys of dictionaries come out sorted.
  ///   - encoder: What encodes models and dates. The default writes dates in ISO 8601.
  ///   - file: The file to blame.
  ///   - line: The line to blame.
  /// - Throws: ``ContractFailure``, if any part of it has no JSON.
  public init(any value: Any?, using encoder: JSONEncoder? = nil, file: StaticString = #filePath, line: UInt = #line)
    throws
  {
    self.init(
      try ContractFailure.catching(at: .line(Int(line), of: "\(file)")) { try Tree(converting: value, using: encoder) })
  }
}

extension Value {
  /// What becomes of a model's nil properties.
  enum NilProperties {
    /// As in a reply, which has every key that is selected.
    case null
    /// As in a request, which an app encodes with a plain `JSONEncoder`.
    case absent
  }

  /// It throws a finding with no place.
  init(converting any: Any?, using encoder: JSONEncoder?, nils: NilProperties = .null, at path: [PathStep] = []) throws
  {
    guard path.count <= Limits.nesting else { throw Limits.tooDeep(at: nil) }
    guard let value = Self.unwrapped(any), !(value is NSNull) else {
      self.init(.null)
      return
    }
    func inner(_ value: Any?, _ step: PathStep) throws -> Value {
      try Value(converting: value, using: encoder, nils: nils, at: path + [step])
    }
    if let scalar = Self.scalar(value) {
      self = scalar
    } else if let items = value as? [Any?] {
      self.init(try items.enumerated().map { try inner($1, .index($0)) })
    } else if let entries = value as? [AnyHashable: Any?] {
      self.init(
        .object(
          try entries.map { (Name("\($0.base)"), $1) }.sorted { $0.0 < $1.0 }.map {
            Member($0, try inner($1, .key($0)))
          }))
    } else if let own = value as? any ContractValueConvertible {
      self = own.contractValue.value
    } else if let model = value as? any Encodable {
      self = try Self.encoded(nils == .null ? keepingNulls(of: model) : model, using: encoder, at: path)
    } else if let raw = value as? any RawRepresentable {
      self = try Value(converting: raw.rawValue, using: encoder, at: path + [.key(Name("rawValue"))])
    } else {
      throw Finding(
        .invalidContract, "\(path.dotted) is of type \(type(of: value)), which has no JSON; make it Encodable", at: nil)
    }
  }

  private static func unwrapped(_ any: Any?) -> Any? {
    guard let any else { return nil }
    if type(of: any) == AnyHashable.self { return unwrapped((any as? AnyHashable)?.base) }
    let mirror = Mirror(reflecting: any)
    return mirror.displayStyle == .optional ? unwrapped(mirror.children.first?.value) : any
  }

  private static func scalar(_ value: Any) -> Value? {
    // Casts would take Foundation's 1 for true, and its true for 1.
    if type(of: value) is NSNumber.Type, let number = value as? NSNumber {
      guard String(cString: number.objCType) != "c" else { return Value(.boolean(number.boolValue)) }
      return number.doubleValue.isFinite ? Value(.number(number.stringValue)) : Value(.null)
    }
    return switch value {
    case let bool as Bool: Value(.boolean(bool))
    case let text as String: Value(text)
    case let text as Substring: Value(String(text))
    case let integer as any BinaryInteger: Value(.number("\(integer)"))
    case let real as any BinaryFloatingPoint: Value(real.isFinite ? .number("\(real)") : .null)
    default: nil
    }
  }

  private static func encoded(_ model: any Encodable, using given: JSONEncoder?, at path: [PathStep]) throws -> Value {
    let encoder = given ?? JSONEncoder()
    if given == nil {
      encoder.dateEncodingStrategy = .iso8601
      encoder.outputFormatting = .sortedKeys
    }
    do {
      return try JSONParser.parse(Source(path: "", bytes: Array(encoder.encode(model)))).root.placed(
        at: .none)
    } catch {
      throw Finding(
        .invalidContract, "\(path.dotted) can't be encoded: \((error as? Finding)?.message ?? "\(error)")", at: nil)
    }
  }
}
