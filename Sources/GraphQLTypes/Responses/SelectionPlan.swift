import ContractBase
import GraphQLSyntax

/// What is selected at one place in a reply: selection sets that were merged, for whichever object type turns up.
package final class Shape {
  /// The conditions that a selection stands under, one bit each. The lowest bit is set with any of them.
  typealias Conditions = UInt64

  struct Part {
    let set: SelectionSet
    /// The type in scope where the set is written.
    let scope: Name
    var conditions: Conditions
  }

  let parts: [Part]
  /// Whether it lies inside a key that no known selection asked for.
  fileprivate let isUnknown: Bool
  fileprivate var firstLayout: Layout?
  fileprivate var otherLayouts: [Name: Layout] = [:]

  init(_ parts: [Part], isUnknown: Bool = false) {
    self.parts = parts
    self.isUnknown = isUnknown
  }
}

/// The keys that a shape has on one object type (specification, section 6.3.2).
package final class Layout {
  package let type: NamedType
  package fileprivate(set) var slots: [Slot] = []
  fileprivate(set) var keys = NameIndex()
  /// Keys of `@client` fields, which a stub may have though no server sends them.
  package fileprivate(set) var clientKeys = NameIndex()
  fileprivate(set) var requiredCount = 0

  /// Whether more may be selected than is known, as behind a hole.
  package fileprivate(set) var isIncomplete = false

  fileprivate init(_ type: NamedType) { self.type = type }

  package subscript(key: Name) -> Slot? { keys[key].map { slots[$0] } }
}

/// One response key of an object.
package final class Slot {
  package let key: Name
  /// Nil when the schema has no such field, which validation reports.
  package let definition: MemberDefinition?
  /// The field, on the type that it was selected on unless the object's own type narrows it.
  package var coordinate: Coordinate { Coordinate(scope, field?.name ?? key) }
  private let scope: Name
  package let isTypename: Bool
  /// The type of the object that has the key.
  package let owner: NamedType
  /// The first selection of it; nil for a key that is checked only as a field of the schema.
  package let field: Field?
  /// Whether it may be absent, because of `@skip`, `@include` or `@defer`.
  package fileprivate(set) var isOptional = true
  fileprivate var parts: [Shape.Part] = []
  fileprivate var sharedConditions = Shape.Conditions.max
  fileprivate var shape: Shape?

  init(key: Name, of owner: NamedType, definition: MemberDefinition?, on scope: Name, field: Field?) {
    self.key = key
    self.owner = owner
    self.definition = definition
    self.scope = scope
    isTypename = field?.name ?? key == .typename
    self.field = field
  }

  /// What tells its selections from those of the same key on another type.
  var selections: [ObjectIdentifier] {
    (field.map { [ObjectIdentifier($0)] } ?? []) + parts.map { ObjectIdentifier($0.set) }
  }
}

/// Works out, on demand, which keys an operation selects where. Only the places that a body visits cost anything.
package final class SelectionPlan {
  package let schema: Schema
  package let operation: ResolvedOperation?
  let variables: [Value.Member]
  /// Whether the client adds `__typename` to every fragment, and never reads it at the root, as Apollo iOS does.
  var addsTypenames = false
  private var conditionBits: [Condition: Shape.Conditions] = [:]
  private var sharedShapes: [[PartKey]: Shape] = [:]
  private var branches: [ObjectIdentifier: TypeBranches] = [:]
  private let nothing = Shape([])
  private lazy var unknown = Shape([], isUnknown: true)
  /// How many selections have been visited, so that a search among types can bound its work.
  private(set) var steps = 0

  /// The bit of all the conditions that have none of their own. It is never taken to hold.
  private static var overflow: Shape.Conditions { 1 << 63 }

  private enum Condition: Hashable {
    case variable(Name, isIncluded: Bool)
    case deferred(Location)
  }

  private struct PartKey: Hashable {
    let set: ObjectIdentifier
    let conditions: Shape.Conditions
  }

  /// `variables` are the values that are known. A condition on any other variable makes its fields optional.
  package init(schema: Schema, operation: ResolvedOperation?, variables: [Value.Member] = []) {
    self.schema = schema
    self.operation = operation?.expanded
    self.variables = variables
  }

  /// Whether a selection that was met so far depends on a variable of unknown value, or is deferred.
  var hasOpenConditions: Bool { !conditionBits.isEmpty }

  /// Whether the root may lack `__typename`, which is selected there only because the client added it to a fragment.
  var excusesRootTypename: Bool {
    guard addsTypenames, let operation else { return false }
    return !FragmentSet().fields(in: [operation.definition.selectionSet]).contains { $0.key == .typename }
  }

  /// The variables of unknown value that such a selection depends on.
  package var openVariables: Set<Name> {
    Set(conditionBits.keys.compactMap { if case .variable(let name, _) = $0 { name } else { nil } })
  }

  package func rootShape(on root: NamedType) -> Shape {
    operation.map { Shape([.init(set: $0.definition.selectionSet, scope: root.name, conditions: 0)]) } ?? nothing
  }

  /// What is selected inside a slot. With `sharing`, equal shapes are one object, so results can be cached by identity.
  package func shape(inside slot: Slot, sharing: Bool = false) -> Shape {
    if let shape = slot.shape { return shape }
    guard !slot.parts.isEmpty else { return slot.field == nil ? unknown : nothing }
    // The key is there, so the conditions that all its selections share must hold.
    for index in slot.parts.indices where slot.parts[index].conditions != 0 {
      let remaining = slot.parts[index].conditions & (~slot.sharedConditions | Self.overflow)
      slot.parts[index].conditions = remaining == 0 ? 0 : remaining | 1
    }
    var shape = Shape(slot.parts)
    if sharing {
      let key = slot.parts.map { PartKey(set: ObjectIdentifier($0.set), conditions: $0.conditions) }
      shape = sharedShapes[key] ?? shape
      sharedShapes[key] = shape
    }
    slot.shape = shape
    return shape
  }

  deinit {
    // Shared shapes can form cycles when fragments do.
    for shape in sharedShapes.values { (shape.firstLayout, shape.otherLayouts) = (nil, [:]) }
  }

  package func layout(of shape: Shape, on type: NamedType) -> Layout {
    if let first = shape.firstLayout, let known = first.type === type ? first : shape.otherLayouts[type.name] {
      return known
    }
    let layout = collect(shape.parts, on: type)
    if shape.isUnknown { layout.isIncomplete = true }
    if shape.firstLayout == nil { shape.firstLayout = layout } else { shape.otherLayouts[type.name] = layout }
    return layout
  }

  /// The slot of one selection of a field, apart from any others of its key.
  func slot(selecting field: Field, on type: NamedType) -> Slot? {
    let layout = Layout(type)
    guard let set = operation?.definition.selectionSet else { return nil }
    add(field, from: Shape.Part(set: set, scope: type.name, conditions: 0), to: layout)
    return layout.slots.first
  }

  /// The slot of a key that is checked only as a field of the schema. Nil if it is no field.
  func slot(unselected key: Name, on type: NamedType) -> Slot? {
    guard let definition = schema.field(key, of: type) else { return nil }
    return Slot(key: key, of: type, definition: definition, on: type.name, field: nil)
  }

  /// An object's `__typename`, under that key or an alias.
  func typename(among members: [Value.Member], _ shape: Shape, declared: NamedType) -> String? {
    if let value = members[.typename] { return value.string }
    return layout(of: shape, on: declared).slots.first(where: \.isTypename).flatMap { members[$0.key] }?.string
  }

  private func collect(_ parts: [Shape.Part], on type: NamedType) -> Layout {
    let layout = Layout(type)
    let expected = min(parts.first?.set.selections.count ?? 0, 16)
    layout.slots.reserveCapacity(expected)
    layout.keys = NameIndex(capacity: expected)
    var entered: [Name: Shape.Conditions] = [:]
    var suspended: [(Shape.Part, ArraySlice<Selection>)] = []
    for var part in parts {
      var rest = selections(of: part.set, on: type)[...]
      while true {
        guard let selection = rest.popFirst() else {
          guard let resumed = suspended.popLast() else { break }
          (part, rest) = resumed
          continue
        }
        steps += 1
        if case .field(let field) = selection {
          add(field, from: part, to: layout)
          continue
        }
        guard let fragment = operation?.fragment(appliedBy: selection) else {
          layout.isIncomplete = true
          continue
        }
        if fragment.isClientOnly {
          for field in operation?.fragments.fields(in: [fragment.set]) ?? [] { layout.clientKeys.add(field.key) }
        } else if let inner = enter(fragment, under: selection.directives, from: part, on: type, entered: &entered) {
          suspended.append((part, rest))
          (part, rest) = (inner, selections(of: inner.set, on: type)[...])
        } else if fragment.condition?.isHole == true {
          layout.isIncomplete = true
        }
      }
    }
    return layout
  }

  /// Those that may bear on the type.
  private func selections(of set: SelectionSet, on type: NamedType) -> [Selection] {
    guard set.selections.count > 16 else { return set.selections }
    let sorted = branches[ObjectIdentifier(set)] ?? TypeBranches(set, condition: objectCondition)
    branches[ObjectIdentifier(set)] = sorted
    // A layout's own cost is no less for the selections that it passes over.
    steps += min(set.selections.count, 48)
    return sorted[type.name]
  }

  private func objectCondition(of selection: Selection) -> Name? {
    guard let fragment = operation?.fragment(appliedBy: selection), !fragment.isClientOnly else { return nil }
    return schema.composite(fragment.condition)?.kind == .object ? fragment.condition : nil
  }

  private func enter(
    _ fragment: AppliedFragment, under directives: [Directive], from part: Shape.Part, on type: NamedType,
    entered: inout [Name: Shape.Conditions]
  ) -> Shape.Part? {
    let scope = fragment.condition ?? part.scope
    guard applies(scope, to: type), let own = conditions(directives) else { return nil }
    var inner = Shape.Part(set: fragment.set, scope: scope, conditions: part.conditions | own)
    guard let name = fragment.name else { return inner }
    // A fragment is entered again only under fewer conditions, so at most 64 times.
    let earlier = entered[name]
    inner.conditions &= earlier ?? .max
    guard inner.conditions != earlier else { return nil }
    entered[name] = inner.conditions
    return inner
  }

  func applies(_ condition: Name, to type: NamedType) -> Bool {
    condition == type.name || schema[condition]?.includes(type.name) == true
  }

  private func add(_ field: Field, from part: Shape.Part, to layout: Layout) {
    guard let own = conditions(field.directives) else {
      if Conventions.isClientOnly(field.directives) { layout.clientKeys.add(field.key) }
      return
    }
    let known = layout.keys.add(field.key)
    let slot = known.map { layout.slots[$0] } ?? slot(for: field, in: part.scope, on: layout.type)
    if known == nil { layout.slots.append(slot) }
    let conditions = part.conditions | own
    slot.sharedConditions &= conditions
    if field.key.isHole {
      layout.isIncomplete = true
    } else if slot.isOptional, conditions == 0, slot.definition != nil {
      slot.isOptional = false
      layout.requiredCount += 1
    }
    if let set = field.selectionSet, let type = slot.definition?.type {
      let declared = part.scope == layout.type.name ? nil : schema[part.scope]?[field.name]?.type
      slot.parts.append(Shape.Part(set: set, scope: (declared ?? type).name, conditions: conditions))
    }
  }

  private func slot(for field: Field, in scope: Name, on type: NamedType) -> Slot {
    let own = schema.field(field.name, of: type)
    if scope != type.name, let declared = schema[scope]?[field.name], own == nil || own?.type == declared.type {
      return Slot(key: field.key, of: type, definition: declared, on: scope, field: field)
    }
    return Slot(key: field.key, of: type, definition: own, on: type.name, field: field)
  }

  /// The open conditions that these directives put on a selection, or nil if they rule it out.
  private func conditions(_ directives: [Directive]) -> Shape.Conditions? {
    var conditions: Shape.Conditions = 0
    for directive in directives {
      let value = directive.condition(given: variables)
      if directive.name == .client { return nil }
      if directive.name == .defer, value != false { conditions |= bit(for: .deferred(directive.location)) }
      guard directive.name == .skip || directive.name == .include else { continue }
      let isIncluded = directive.name == .include
      if let value {
        if value != isIncluded { return nil }
      } else {
        conditions |= bit(for: .variable(directive.arguments[.if]?.variable ?? .if, isIncluded: isIncluded))
      }
    }
    return conditions
  }

  private func bit(for condition: Condition) -> Shape.Conditions {
    let bit = conditionBits[condition] ?? (conditionBits.count < 62 ? 2 << conditionBits.count : Self.overflow) | 1
    conditionBits[condition] = bit
    return bit
  }
}
