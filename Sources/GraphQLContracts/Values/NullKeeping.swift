import ContractBase
import Foundation

/// The model, made to write `null` where `Codable` leaves a key out: a server sends every key that is selected.
func keepingNulls(of model: any Encodable) -> any Encodable {
  if let dictionary = model as? any EncodableDictionary { return dictionary.withValuesKeepingNulls }
  // `JSONEncoder` knows these by their types, and has strategies for some.
  let isPlain =
    model is Bool || model is String || model is any Numeric || model is Date || model is Data || model is URL
  return isPlain ? model : NullKeeping(model: model)
}

/// A dictionary must reach `JSONEncoder` as one, since its keys are spared the encoder's strategy.
private protocol EncodableDictionary {
  var withValuesKeepingNulls: any Encodable { get }
}

extension Dictionary: EncodableDictionary where Key: Encodable, Value: Encodable {
  fileprivate var withValuesKeepingNulls: any Encodable { mapValues(Entry.init) }
}

private struct Entry: Encodable {
  let value: any Encodable

  func encode(to encoder: any Encoder) throws {
    var container = encoder.singleValueContainer()
    try container.encode(keepingNulls(of: value))
  }
}

private struct NullKeeping: Encodable {
  let model: any Encodable

  func encode(to encoder: any Encoder) throws { try model.encode(to: Proxy(base: encoder)) }
}

/// An encoder and its containers that pass everything on, and differ only in `encodeIfPresent`.
private struct Proxy: Encoder {
  let base: any Encoder

  var codingPath: [any CodingKey] { base.codingPath }
  var userInfo: [CodingUserInfoKey: Any] { base.userInfo }

  func container<Key: CodingKey>(keyedBy type: Key.Type) -> KeyedEncodingContainer<Key> {
    .init(Keyed(base: base.container(keyedBy: type)))
  }
  func unkeyedContainer() -> any UnkeyedEncodingContainer { Unkeyed(base: base.unkeyedContainer()) }
  func singleValueContainer() -> any SingleValueEncodingContainer { Single(base: base.singleValueContainer()) }
}

private struct Keyed<Key: CodingKey>: KeyedEncodingContainerProtocol {
  var base: KeyedEncodingContainer<Key>

  var codingPath: [any CodingKey] { base.codingPath }

  mutating func encodeNil(forKey key: Key) throws { try base.encodeNil(forKey: key) }
  mutating func encode(_ value: some Encodable, forKey key: Key) throws {
    try base.encode(keepingNulls(of: value), forKey: key)
  }
  mutating func encodeIfPresent(_ value: (some Encodable)?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Bool?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: String?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Double?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Float?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Int?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Int8?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Int16?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Int32?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: Int64?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: UInt?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: UInt8?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: UInt16?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: UInt32?, forKey key: Key) throws { try put(value, key) }
  mutating func encodeIfPresent(_ value: UInt64?, forKey key: Key) throws { try put(value, key) }

  private mutating func put(_ value: (some Encodable)?, _ key: Key) throws {
    if let value { try encode(value, forKey: key) } else { try encodeNil(forKey: key) }
  }

  mutating func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type, forKey key: Key) -> KeyedEncodingContainer<
    Inner
  > {
    .init(Keyed<Inner>(base: base.nestedContainer(keyedBy: type, forKey: key)))
  }

  mutating func nestedUnkeyedContainer(forKey key: Key) -> any UnkeyedEncodingContainer {
    Unkeyed(base: base.nestedUnkeyedContainer(forKey: key))
  }
  mutating func superEncoder() -> any Encoder { Proxy(base: base.superEncoder()) }
  mutating func superEncoder(forKey key: Key) -> any Encoder { Proxy(base: base.superEncoder(forKey: key)) }
}

private struct Unkeyed: UnkeyedEncodingContainer {
  var base: any UnkeyedEncodingContainer

  var codingPath: [any CodingKey] { base.codingPath }
  var count: Int { base.count }

  mutating func encodeNil() throws { try base.encodeNil() }
  mutating func encode(_ value: some Encodable) throws { try base.encode(keepingNulls(of: value)) }
  mutating func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type) -> KeyedEncodingContainer<Inner> {
    .init(Keyed(base: base.nestedContainer(keyedBy: type)))
  }
  mutating func nestedUnkeyedContainer() -> any UnkeyedEncodingContainer {
    Unkeyed(base: base.nestedUnkeyedContainer())
  }
  mutating func superEncoder() -> any Encoder { Proxy(base: base.superEncoder()) }
}

private struct Single: SingleValueEncodingContainer {
  var base: any SingleValueEncodingContainer

  var codingPath: [any CodingKey] { base.codingPath }

  mutating func encodeNil() throws { try base.encodeNil() }
  mutating func encode(_ value: some Encodable) throws { try base.encode(keepingNulls(of: value)) }
}
