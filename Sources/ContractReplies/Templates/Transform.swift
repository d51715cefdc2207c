import ContractBase
import Foundation

/// The functions that Voodoo's Mustache adds, as in `{{uppercased(name)}}`. One that doesn't suit its value gives nil.
enum Transform {
  static func apply(_ name: String, toItemAt place: (index: Int, count: Int)) -> Value? {
    switch name {
    case "first": flag(place.index == 0)
    case "last": flag(place.index + 1 == place.count)
    case "index": Value(place.index)
    case "even", "odd": apply(name, toNumber: place.index)
    default: nil
    }
  }

  static func apply(_ name: String, to value: Value) -> Value? {
    if let text = value.string { return apply(name, toText: text) }
    if let number = value.integer { return apply(name, toNumber: number) }
    if let items = value.items { return apply(name, toList: items) }
    guard let members = value.members else { return nil }
    let ordered = name == "sorted" ? members.sorted { $0.key < $1.key } : members
    let entries = ordered.map { Value(object: ["key": Value($0.key.description), "value": $0.value]) }
    return name == "sorted" ? Value(entries) : apply(name, toList: entries)
  }

  /// Of what isn't known, only the kind of the result may be.
  static func apply(_ name: String, toStandIn standIn: Value) -> Value {
    switch name {
    case "capitalized", "lowercased", "uppercased": Value(Hole.text)
    case "count", "plusone", "minusone": Value(1)
    default: standIn
    }
  }

  private static func flag(_ holds: Bool) -> Value { Value(.boolean(holds)) }

  private static func apply(_ name: String, toText text: String) -> Value? {
    switch name {
    case "capitalized": Value(text.capitalized)
    case "lowercased": Value(text.lowercased())
    case "uppercased": Value(text.uppercased())
    case "reversed": Value(String(text.reversed()))
    case "empty": flag(text.isEmpty)
    default: nil
    }
  }

  private static func apply(_ name: String, toNumber number: Int) -> Value? {
    switch name {
    case "equalzero": flag(number == 0)
    case "plusone": number < .max ? Value(number + 1) : nil
    case "minusone": number > .min ? Value(number - 1) : nil
    case "even": flag(number.isMultiple(of: 2))
    case "odd": flag(!number.isMultiple(of: 2))
    default: nil
    }
  }

  private static func apply(_ name: String, toList items: [Value]) -> Value? {
    switch name {
    case "first": items.first
    case "last": items.last
    case "count": Value(items.count)
    case "empty": flag(items.isEmpty)
    case "reversed": Value(Array(items.reversed()))
    case "sorted": Value(items.sorted { order(of: $0) < order(of: $1) })
    case "enumerated": Value(items.enumerated().map { Value(object: ["offset": Value($0), "element": $1]) })
    default: nil
    }
  }

  private static func order(of value: Value) -> (Double, String) {
    (value.number.flatMap(Double.init) ?? 0, value.string ?? "")
  }
}
