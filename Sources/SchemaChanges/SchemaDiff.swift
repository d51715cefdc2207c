import ContractBase
import GraphQLSyntax
import GraphQLTypes

/// Lists the changes from one schema to another. Order, descriptions and built-ins are no changes.
package struct SchemaDiff {
  private let old: Schema
  private let new: Schema
  /// Whether `old` is only the part that an app uses, so that what it lacks needn't be new.
  private let isOfPart: Bool
  private var changes: [SchemaChange] = []

  /// What is added without touching any use.
  private static let harmlessAdditions: Set<SchemaChange.Kind> = [
    .typeAdded, .fieldAdded, .optionalArgumentAdded, .optionalInputFieldAdded, .directiveAdded,
  ]

  /// The changes, worst first and then by coordinate.
  ///
  /// With `countingNewImplementers`, a new type that implements an old interface is also a dangerous change, as it is
  /// to an app that receives the interface.
  package static func changes(from old: Schema, to new: Schema, countingNewImplementers: Bool = false) -> [SchemaChange]
  {
    var diff = SchemaDiff(old: old, new: new, isOfPart: false)
    return diff.compareAll(countingNewImplementers: countingNewImplementers)
  }

  /// The changes to the part of a schema that an app uses, less the additions that can't touch it.
  package static func changes(fromPart old: Schema, to new: Schema) -> [SchemaChange] {
    var diff = SchemaDiff(old: old, new: new, isOfPart: true)
    return diff.compareAll(countingNewImplementers: true)
  }

  private mutating func compareAll(countingNewImplementers: Bool) -> [SchemaChange] {
    compareRoots()
    for type in old.types where !type.isBuiltIn { compare(type) }
    for type in new.types where !type.isBuiltIn && old[type.name] == nil {
      add(.typeAdded, .safe, Coordinate(type.name), "was added", at: type.location)
      for use in type.definition.interfaces
      where countingNewImplementers && type.kind == .object && old[use.name] != nil {
        addImplementer(type, of: use)
      }
    }
    compareDirectives()
    return SchemaChange.ordered(changes)
  }

  private mutating func add(
    _ kind: SchemaChange.Kind, _ severity: SchemaChange.Severity, _ coordinate: Coordinate,
    _ predicate: @autoclosure () -> String, at location: Location, touching touches: [Use] = [],
    subject: Coordinate? = nil, outcome: String = ""
  ) {
    guard !isOfPart || !Self.harmlessAdditions.contains(kind) else { return }
    changes.append(
      SchemaChange(
        kind: kind, severity: severity, coordinate: coordinate, message: "\(coordinate) \(predicate())",
        location: location, touches: touches, subject: subject ?? coordinate, outcome: outcome))
  }

  private mutating func compareRoots() {
    for kind in OperationKind.allCases {
      let (role, subject) = ("the \(kind.rawValue) root", Coordinate(Name(kind.rawValue)))
      switch (old.root(kind), new.root(kind)) {
      case (nil, let after?):
        add(.rootTypeAdded, .safe, Coordinate(after.name), "became \(role)", at: after.location)
      case (let before?, nil):
        add(
          .rootTypeRemoved, .breaking, Coordinate(before.name), "stopped being \(role), and there is none",
          at: before.location, touching: [.root(kind)], subject: subject)
      case (let before?, let after?) where before.name != after.name:
        add(
          .rootTypeChanged, .breaking, Coordinate(before.name), "was replaced as \(role) by \(after.name)",
          at: after.location, touching: [.root(kind)])
      default:
        break
      }
    }
  }

  // MARK: Types

  private mutating func compare(_ before: NamedType) {
    let (name, coordinate) = (before.name, Coordinate(before.name))
    guard let after = new[name] else {
      return add(.typeRemoved, .breaking, coordinate, "was removed", at: before.location, touching: [.named(name)])
    }
    guard before.kind == after.kind else {
      return add(
        .typeChangedKind, .breaking, coordinate, "changed from \(before.kind.phrase) to \(after.kind.phrase)",
        at: after.location, touching: [.named(name), .received(name), .sent(name)], outcome: after.kind.keyword)
    }
    compareMemberships(before, after)
    if before.isOneOf != after.isOneOf, !old.omissions.oneOf, !new.omissions.oneOf, !before.mayBeOneOf {
      if after.isOneOf {
        add(
          .oneOfAdded, .breaking, coordinate, "became @oneOf, so it takes exactly one field", at: after.location,
          touching: [.sentAsSeveral(name), .sentFreely(name)])
      } else {
        add(.oneOfRemoved, .safe, coordinate, "stopped being @oneOf", at: after.location)
      }
    }
    // A lock can't hold a value that SDL can't spell.
    let isCompared = { (member: MemberDefinition) in before.kind != .enumeration || member.isSpellable }
    for member in before.members where isCompared(member) { compare(member, of: before, in: after) }
    guard !isOfPart || !after.kind.isComposite else { return }
    for member in after.members where before[member.name] == nil && isCompared(member) { addMember(member, to: after) }
  }

  private mutating func compareMemberships(_ before: NamedType, _ after: NamedType) {
    let (name, coordinate) = (before.name, Coordinate(before.name))
    for use in before.definition.unionMembers.absent(from: after.definition.unionMembers) {
      add(
        .typeRemovedFromUnion, .breaking, coordinate, "lost the member \(use.name)", at: after.location,
        touching: [.narrowed(abstract: name, object: use.name)], subject: Coordinate(name, use.name))
    }
    for use in after.definition.unionMembers.absent(from: before.definition.unionMembers) {
      add(
        .typeAddedToUnion, .dangerous, coordinate, "gained the member \(use.name), which a client may not expect",
        at: use.location, touching: [.received(name)], subject: Coordinate(name, use.name))
    }
    for use in before.definition.interfaces.absent(from: after.definition.interfaces) {
      add(
        .interfaceRemoved, .breaking, coordinate, "stopped implementing \(use.name)", at: after.location,
        touching: [.narrowed(abstract: use.name, object: name)], subject: Coordinate(use.name, name))
    }
    for use in after.definition.interfaces.absent(from: before.definition.interfaces)
    where !isOfPart || old[use.name] != nil {
      addImplementer(after, of: use)
    }
  }

  private mutating func addImplementer(_ type: NamedType, of interface: NameUse) {
    add(
      .interfaceAdded, .dangerous, Coordinate(type.name),
      "now implements \(interface.name), where a client may not expect it",
      at: interface.location, touching: type.kind == .object ? [.received(interface.name)] : [],
      subject: Coordinate(interface.name, type.name))
  }

  // MARK: Members

  private mutating func addMember(_ member: MemberDefinition, to type: NamedType) {
    let coordinate = Coordinate(type.name, member.name)
    if type.kind == .enumeration {
      add(
        .valueAddedToEnum, .dangerous, coordinate, "was added, and a client may not expect it", at: member.location,
        touching: [.received(type.name)])
    } else if type.kind != .input {
      add(.fieldAdded, .safe, coordinate, "was added", at: member.location)
    } else if member.isRequired {
      add(
        .requiredInputFieldAdded, .breaking, coordinate, "was added, and is required", at: member.location,
        touching: [.omitted(coordinate), .sentFreely(type.name)])
    } else {
      add(.optionalInputFieldAdded, .dangerous, coordinate, "was added, and is optional", at: member.location)
    }
  }

  private mutating func compare(_ before: MemberDefinition, of owner: NamedType, in type: NamedType) {
    let coordinate = Coordinate(type.name, before.name)
    var uses: [Use] { type.kind.isInput ? [.member(coordinate), .sentFreely(type.name)] : [.member(coordinate)] }
    guard let after = type[before.name] else {
      let kind: SchemaChange.Kind = type.kind == .enumeration ? .valueRemovedFromEnum : .fieldRemoved
      return add(kind, .breaking, coordinate, "was removed", at: before.location, touching: uses)
    }
    compareDeprecation(before, after, coordinate)
    if type.kind == .input {
      return compareInput(before, after, coordinate, unknown: [.sentFreely(type.name)])
    }
    if before.type != after.type {
      let change = "changed from \(before.type) to \(after.type)"
      if before.type.name == after.type.name, after.type.isAtLeastAsStrict(as: before.type) {
        add(.fieldChangedKindSafe, .safe, coordinate, change, at: after.location)
      } else {
        let isRelaxed = before.type.name == after.type.name && before.type.isAtLeastAsStrict(as: after.type)
        add(
          .fieldChangedKind, .breaking, coordinate, change + (isRelaxed ? ", so a client can now meet null" : ""),
          at: after.location, touching: uses, outcome: after.type.description)
      }
    }
    if before.type.name == after.type.name, after.type.isAtLeastAsStrict(as: before.type) {
      compareSemanticLevels(owner.semanticLevels(of: before), with: after, in: type)
    }
    compareArguments(before.arguments, after.arguments, of: coordinate)
  }

  private mutating func compareSemanticLevels(_ before: Set<Int>, with field: MemberDefinition, in type: NamedType) {
    guard !before.isEmpty, !new.omissions.appliedDirectives else { return }
    let nullable = field.type.strictness.enumerated().filter { !$0.element }.map(\.offset)
    let lost = before.intersection(nullable).subtracting(type.semanticLevels(of: field)).sorted()
    guard !lost.isEmpty else { return }
    let coordinate = Coordinate(type.name, field.name)
    add(
      .fieldChangedKind, .breaking, coordinate,
      "lost @semanticNonNull\(lost == [0] ? "" : " at levels \(lost)"), so a client can now meet null with no error",
      at: field.location, touching: [.member(coordinate)], outcome: "\(field.type) \(lost)")
  }

  private mutating func compareDeprecation(
    _ before: MemberDefinition, _ after: MemberDefinition, _ coordinate: Coordinate
  ) {
    guard before.isDeprecated != after.isDeprecated else { return }
    let reason = after.deprecationReason.map { ": \($0.shortened(to: 200))" } ?? ""
    add(
      after.isDeprecated ? .deprecationAdded : .deprecationRemoved, .safe, coordinate,
      after.isDeprecated ? "was deprecated\(reason)" : "stopped being deprecated", at: after.location)
  }

  private mutating func compareArguments(
    _ before: [MemberDefinition], _ after: [MemberDefinition], of owner: Coordinate
  ) {
    let isDirective = owner.type == nil
    // Of arguments that repeat a name, the first counts.
    for argument in before where before[argument.name] === argument {
      let coordinate = owner[argument: argument.name]
      guard let counterpart = after[argument.name] else {
        add(
          isDirective ? .directiveArgumentRemoved : .argumentRemoved, .breaking, coordinate, "was removed",
          at: argument.location, touching: [.member(coordinate)])
        continue
      }
      compareDeprecation(argument, counterpart, coordinate)
      compareInput(argument, counterpart, coordinate, unknown: [])
    }
    for argument in after where before[argument.name] == nil {
      let coordinate = owner[argument: argument.name]
      if argument.isRequired {
        add(
          isDirective ? .requiredDirectiveArgumentAdded : .requiredArgumentAdded, .breaking, coordinate,
          "was added, and is required", at: argument.location,
          touching: [.omitted(coordinate), .unknownArguments(owner)])
      } else {
        add(
          isDirective ? .optionalDirectiveArgumentAdded : .optionalArgumentAdded, isDirective ? .safe : .dangerous,
          coordinate, "was added, and is optional", at: argument.location)
      }
    }
  }

  /// `unknown` are the uses that may give the input any value, or none.
  private mutating func compareInput(
    _ before: MemberDefinition, _ after: MemberDefinition, _ coordinate: Coordinate, unknown: [Use]
  ) {
    let omitted = [.omitted(coordinate)] + unknown
    let isArgument = coordinate.argument != nil
    let becameRequired = after.isRequired && !before.isRequired
    if before.type != after.type {
      let change = "changed from \(before.type) to \(after.type)"
      guard before.type.name == after.type.name, before.type.isAtLeastAsStrict(as: after.type) else {
        return add(
          isArgument ? .argumentChangedKind : .fieldChangedKind, .breaking, coordinate, change, at: after.location,
          touching: Self.usesRefused(by: after.type, after: before.type, at: coordinate)
            + (becameRequired ? omitted : unknown),
          outcome: after.type.description)
      }
      add(isArgument ? .argumentChangedKindSafe : .fieldChangedKindSafe, .safe, coordinate, change, at: after.location)
    }
    let changed: SchemaChange.Kind = isArgument ? .argumentDefaultChanged : .inputFieldDefaultChanged
    switch (before.defaultValue, after.defaultValue) {
    case (nil, let value?):
      add(
        isArgument ? .argumentDefaultAdded : .inputFieldDefaultAdded, .safe, coordinate,
        "gained the default \(value.literal)", at: after.location)
    case (let value?, nil):
      add(
        changed, becameRequired ? .breaking : .dangerous, coordinate,
        "lost its default of \(value.literal)" + (becameRequired ? ", and is now required" : ""), at: after.location,
        touching: omitted + (becameRequired ? [.null(coordinate, level: 0)] : []))
    case (let first?, let second?) where !coerced(first, after.type).isEquivalent(to: coerced(second, after.type)):
      add(
        changed, .dangerous, coordinate, "changed its default from \(first.literal) to \(second.literal)",
        at: after.location, touching: omitted, outcome: second.literal)
    default:
      break
    }
  }

  /// A type that only got stricter refuses just the nulls that it no longer takes.
  private static func usesRefused(by after: TypeReference, after before: TypeReference, at coordinate: Coordinate)
    -> [Use]
  {
    guard before.name == after.name, before.listDepth == after.listDepth else {
      return [.member(coordinate)]
    }
    return zip(before.strictness, after.strictness).enumerated().filter { !$1.0 && $1.1 }.map {
      .null(coordinate, level: $0.offset)
    }
  }

  /// A default as a server reads it, since introspection prints it after coercion and SDL before.
  private func coerced(_ value: Value, _ type: TypeReference, depth: Int = 0) -> Value {
    guard !value.isNull, depth < 8 else { return value }
    if let item = type.item { return Value((value.items ?? [value]).map { coerced($0, item, depth: depth) }) }
    if type.name == .id, let number = value.number { return Value(number) }
    guard var members = value.members, let input = new[type.name], input.kind == .input else { return value }
    members += input.members.compactMap { field in
      members[field.name] == nil ? field.defaultValue.map { .init(field.name, $0) } : nil
    }
    return Value(
      .object(
        members.map { member in
          .init(member.key, input[member.key].map { coerced(member.value, $0.type, depth: depth + 1) } ?? member.value)
        }))
  }

  // MARK: Directives

  private mutating func compareDirectives() {
    for before in old.directives where !BuiltIns.isDirective(before.name) && !LockMarker.includes(before.name) {
      let (name, coordinate) = (before.name, Coordinate(directive: before.name))
      guard let after = new.directive(name) else {
        add(
          .directiveRemoved, .breaking, coordinate, "was removed", at: before.location, touching: [.member(coordinate)])
        continue
      }
      compareArguments(before.arguments, after.arguments, of: coordinate)
      if before.isRepeatable, !after.isRepeatable, !new.omissions.repeatable {
        add(
          .directiveRepeatableRemoved, .breaking, coordinate, "stopped being repeatable", at: after.location,
          touching: [.directiveRepeated(name)])
      } else if after.isRepeatable, !before.isRepeatable, !old.omissions.repeatable {
        add(.directiveRepeatableAdded, .safe, coordinate, "became repeatable", at: after.location)
      }
      for place in before.locations where !after.locations.contains(place) {
        add(
          .directiveLocationRemoved, .breaking, coordinate, "lost the location \(place.rawValue)", at: after.location,
          touching: [.directiveLocation(name, place)], outcome: place.rawValue)
      }
      for place in after.locations where !before.locations.contains(place) {
        add(.directiveLocationAdded, .safe, coordinate, "gained the location \(place.rawValue)", at: after.location)
      }
    }
    for after in new.directives where old.directive(after.name) == nil && !LockMarker.includes(after.name) {
      add(.directiveAdded, .safe, Coordinate(directive: after.name), "was added", at: after.location)
    }
  }
}

extension [NameUse] {
  fileprivate func absent(from others: [NameUse]) -> [NameUse] {
    var known = NameIndex()
    for other in others { known.add(other.name) }
    return filter { known.add($0.name) == nil }
  }
}
