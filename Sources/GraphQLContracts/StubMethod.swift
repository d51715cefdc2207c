// swift-format-ignore-file: AlwaysUseLowerCamelCase

/// An HTTP method.
public struct StubMethod: Hashable, Sendable, CustomStringConvertible {
  /// The method's name, in upper case.
  public let description: String

  /// Any method, by its name in any letter case.
  public init(_ name: String) { description = name.uppercased() }

  /// `GET`.
  public static let GET = StubMethod("GET")
  /// `POST`.
  public static let POST = StubMethod("POST")
  /// `PUT`.
  public static let PUT = StubMethod("PUT")
  /// `PATCH`.
  public static let PATCH = StubMethod("PATCH")
  /// `DELETE`.
  public static let DELETE = StubMethod("DELETE")
  /// `HEAD`.
  public static let HEAD = StubMethod("HEAD")
  /// `OPTIONS`.
  public static let OPTIONS = StubMethod("OPTIONS")
}
