import ContractBase
import ContractFiles
import Foundation

/// Inside `ContractValue`, `Value` means the dictionary literal's associated type.
typealias Tree = ContractBase.Value

/// A JSON value, written as a Swift literal: `["hero": ["name": "R2-D2", "height": 1.09, "home": nil]]`.
///
/// An object keeps the order of its keys, though equality ignores it.
public struct ContractValue: Hashable, Sendable, CustomStringConvertible {
  var value: Tree

  init(_ value: Tree) { self.value = value }

  static func members(_ object: [String: ContractValue]) -> [Tree.Member] {
    object.sorted { $0.key < $1.key }.map { Tree.Member(Name($0.key), $0.value.value) }
  }

  static func dictionary(_ members: [Tree.Member]) -> [String: ContractValue] {
    Dictionary(members.map { ($0.key.description, ContractValue($0.value)) }) { first, _ in first }
  }

  /// A string.
  public init(_ string: String) { value = Tree(string) }
  /// A whole number.
  public init(_ number: Int) { value = Tree(number) }
  /// A number. Infinity and NaN, which JSON lacks, become `null`.
  public init(_ number: Double) { value = Tree(number.isFinite ? .number(number.description) : .null) }
  /// `true` or `false`.
  public init(_ bool: Bool) { value = Tree(.boolean(bool)) }
  /// An array.
  public init(_ array: [ContractValue]) { value = Tree(array.map(\.value)) }
  /// An object, with its keys sorted.
  public init(_ object: [String: ContractValue]) { value = Tree(.object(Self.members(object))) }

  /// Parses JSON, such as the body of a reply.
  public init(json data: Data) throws {
    value = try ContractFailure.catching(at: .line(1, of: "JSON")) {
      try JSONParser.parse(TextFile.decode(Array(data), path: "JSON")).root.placed(at: .none)
    }
  }

  /// The string, if this is one.
  public var string: String? { value.string }
  /// The number, if this is a whole one.
  public var int: Int? { value.integer }
  /// The number, if this is one.
  public var double: Double? { value.number.flatMap(Double.init) }
  /// The truth value, if this is one.
  public var bool: Bool? { value.boolean }
  /// The items, if this is an array.
  public var array: [ContractValue]? { value.items?.map(ContractValue.init) }
  /// The entries, if this is an object.
  public var object: [String: ContractValue]? { value.members.map(Self.dictionary) }

  /// The value for a key, if this is an object that has it. Setting it to `nil` removes the key; `.null` is a value.
  public subscript(key: String) -> ContractValue? {
    get { value[key].map(ContractValue.init) }
    set { value = value.setting([.key(Name(key))], to: newValue?.value) }
  }

  /// The item at an index, if this is an array that has it.
  public subscript(index: Int) -> ContractValue? {
    get { value[[.index(index)]].map(ContractValue.init) }
    set { value = value.setting([.index(index)], to: newValue?.value) }
  }

  /// Decodes the value as a type of the app's.
  public func decode<Decoded: Decodable>(
    as type: Decoded.Type = Decoded.self, using decoder: JSONDecoder = JSONDecoder()
  ) throws -> Decoded {
    try decoder.decode(type, from: Data(value.jsonBytes()))
  }

  /// The value as compact JSON.
  public var description: String { value.json }

  /// Whether two values mean the same, whatever the order of their keys and the spelling of their numbers.
  public static func == (left: ContractValue, right: ContractValue) -> Bool { left.value.isEquivalent(to: right.value) }

  /// Hashes what the value means.
  public func hash(into hasher: inout Hasher) {
    if let object {
      hasher.combine(Set(object.keys))
    } else if let array {
      hasher.combine(array)
    } else {
      hasher.combine(value.canonicalNumber ?? value.json)
    }
  }
}

extension ContractValue: ExpressibleByNilLiteral, ExpressibleByBooleanLiteral, ExpressibleByIntegerLiteral,
  ExpressibleByFloatLiteral, ExpressibleByStringInterpolation, ExpressibleByArrayLiteral, ExpressibleByDictionaryLiteral
{
  /// `null`.
  public init(nilLiteral: ()) { value = Tree(.null) }
  /// `true` or `false`.
  public init(booleanLiteral bool: Bool) { self.init(bool) }
  /// A whole number.
  public init(integerLiteral number: Int) { self.init(number) }
  /// A number.
  public init(floatLiteral number: Double) { self.init(number) }
  /// A string.
  public init(stringLiteral string: String) { self.init(string) }
  /// An array.
  public init(arrayLiteral items: ContractValue...) { self.init(items) }

  /// An object, with its keys in the order written.
  public init(dictionaryLiteral entries: (String, ContractValue)...) {
    value = Tree(.object(entries.map { Tree.Member(Name($0), $1.value) }))
  }
}
