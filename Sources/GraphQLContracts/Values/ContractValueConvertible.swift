import Foundation

/// A Swift value that can stand, as it is or as an optional, inside the literal of a reply: `["title": title]`.
///
/// Other values can too, but the compiler may then warn of an optional among them.
public protocol ContractValueConvertible {
  /// The JSON that it stands for.
  var contractValue: ContractValue { get }
}

extension ContractValueConvertible where Self == ContractValue {
  /// JSON's `null`. Use it where `nil` would mean an absent optional, and in a literal that has variables in it.
  public static var null: ContractValue { ContractValue(nilLiteral: ()) }
}

extension ContractValueConvertible where Self: RawRepresentable, RawValue: ContractValueConvertible {
  /// Its raw value, so that an enum conforms with no more said.
  public var contractValue: ContractValue { rawValue.contractValue }
}

extension ContractValue: ContractValueConvertible {
  /// Itself.
  public var contractValue: ContractValue { self }
}

extension String: ContractValueConvertible {
  /// A string.
  public var contractValue: ContractValue { ContractValue(self) }
}

extension Bool: ContractValueConvertible {
  /// `true` or `false`.
  public var contractValue: ContractValue { ContractValue(self) }
}

extension Int: ContractValueConvertible {
  /// A number.
  public var contractValue: ContractValue { ContractValue(self) }
}

extension Double: ContractValueConvertible {
  /// A number.
  public var contractValue: ContractValue { ContractValue(self) }
}

extension URL: ContractValueConvertible {
  /// Its text.
  public var contractValue: ContractValue { ContractValue(absoluteString) }
}

extension UUID: ContractValueConvertible {
  /// Its text.
  public var contractValue: ContractValue { ContractValue(uuidString) }
}

extension Optional: ContractValueConvertible where Wrapped: ContractValueConvertible {
  /// What it holds, or else `null`.
  public var contractValue: ContractValue { self?.contractValue ?? ContractValue.null }
}

extension [any ContractValueConvertible]: ContractValueConvertible {
  /// An array.
  public var contractValue: ContractValue { ContractValue(map(\.contractValue)) }
}

extension [String: any ContractValueConvertible]: ContractValueConvertible {
  /// An object, with its keys sorted.
  public var contractValue: ContractValue { ContractValue(mapValues(\.contractValue)) }
}
