import ContractBase
import Foundation

/// Which keys were asked for, and which of those were there.
final class KeyLog {
  /// A key of one type, wherever that is decoded.
  struct Key: Hashable {
    let type: ObjectIdentifier
    let name: String
  }

  var found: Set<Key> = []
  /// With the path at which each was first missed.
  var missed: [Key: [PathStep]] = [:]
  var hasRead = false
}

/// Passes every call on to a real decoder, and notes the keys.
struct WatchedDecoder: Decoder, SingleValueDecodingContainer {
  let base: any Decoder
  let log: KeyLog

  var codingPath: [any CodingKey] { base.codingPath }
  var userInfo: [CodingUserInfoKey: Any] { base.userInfo }

  func container<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    KeyedDecodingContainer(WatchedObject(base: try base.container(keyedBy: type), log: log))
  }

  func unkeyedContainer() throws -> any UnkeyedDecodingContainer {
    WatchedList(base: try base.unkeyedContainer(), log: log)
  }

  func singleValueContainer() -> any SingleValueDecodingContainer { self }
  func decodeNil() -> Bool { (try? base.singleValueContainer().decodeNil()) == true }

  func decode<T: Decodable>(_ type: T.Type) throws -> T {
    guard Self.isDecodedByJSONDecoder(type) else { return try T(from: self) }
    log.hasRead = true
    return try base.singleValueContainer().decode(type)
  }

  private static func isDecodedByJSONDecoder(_ type: Any.Type) -> Bool {
    [String.self, Bool.self, Date.self, Data.self, URL.self].contains { $0 == type } || type is any Numeric.Type
      || type is any ExpressibleByDictionaryLiteral.Type
  }
}

private struct WatchedObject<Key: CodingKey>: KeyedDecodingContainerProtocol {
  let base: KeyedDecodingContainer<Key>
  let log: KeyLog

  var codingPath: [any CodingKey] { base.codingPath }
  var allKeys: [Key] { base.allKeys }

  func contains(_ key: Key) -> Bool {
    guard base.contains(key) else {
      let path = (codingPath.filter { $0.intValue == nil } + [key]).map { PathStep.key(Name($0.stringValue)) }
      log.missed[entry(key)] = log.missed[entry(key)] ?? path
      return false
    }
    log.found.insert(entry(key))
    log.hasRead = true
    return true
  }

  func decodeNil(forKey key: Key) throws -> Bool { try base.decodeNil(forKey: key) }
  func decode<T: Decodable>(_ type: T.Type, forKey key: Key) throws -> T { try decoder(for: key).decode(type) }

  func nestedContainer<Inner: CodingKey>(keyedBy type: Inner.Type, forKey key: Key) throws -> KeyedDecodingContainer<
    Inner
  > {
    try decoder(for: key).container(keyedBy: type)
  }

  func nestedUnkeyedContainer(forKey key: Key) throws -> any UnkeyedDecodingContainer {
    try decoder(for: key).unkeyedContainer()
  }

  func superDecoder() throws -> any Decoder { WatchedDecoder(base: try base.superDecoder(), log: log) }
  func superDecoder(forKey key: Key) throws -> any Decoder { try decoder(for: key) }

  private func entry(_ key: Key) -> KeyLog.Key { KeyLog.Key(type: ObjectIdentifier(Key.self), name: key.stringValue) }

  private func decoder(for key: Key) throws -> WatchedDecoder {
    guard contains(key) else {
      throw DecodingError.keyNotFound(key, .init(codingPath: codingPath, debugDescription: ""))
    }
    return WatchedDecoder(base: try base.superDecoder(forKey: key), log: log)
  }
}

private struct WatchedList: UnkeyedDecodingContainer {
  var base: any UnkeyedDecodingContainer
  let log: KeyLog

  var codingPath: [any CodingKey] { base.codingPath }
  var count: Int? { base.count }
  var isAtEnd: Bool { base.isAtEnd }
  var currentIndex: Int { base.currentIndex }

  mutating func decodeNil() throws -> Bool { try base.decodeNil() }

  /// An item that throws isn't passed, so that a model may try it as another type.
  mutating func decode<T: Decodable>(_ type: T.Type) throws -> T {
    var advanced = self
    let item = try advanced.next().decode(type)
    self = advanced
    return item
  }

  mutating func nestedContainer<Key: CodingKey>(keyedBy type: Key.Type) throws -> KeyedDecodingContainer<Key> {
    try next().container(keyedBy: type)
  }

  mutating func nestedUnkeyedContainer() throws -> any UnkeyedDecodingContainer { try next().unkeyedContainer() }
  mutating func superDecoder() throws -> any Decoder { try next() }

  private mutating func next() throws -> WatchedDecoder { WatchedDecoder(base: try base.superDecoder(), log: log) }
}
