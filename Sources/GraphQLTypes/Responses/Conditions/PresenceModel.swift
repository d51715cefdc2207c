import ContractBase
import GraphQLSyntax

/// When each key of each object is in a reply, as a circuit (specification, section 6.3.2).
///
/// A variable has one value for the whole reply. But a server decides for each object whether to defer a fragment, and
/// each object with no `__typename` may be of any type that its keys fit.
struct PresenceModel {
  /// Selection sets that meet at one place, each with the condition that it is selected under.
  final class Scope {
    fileprivate var parts: [Part] = []
    /// The keys on each type, where they are the same for every object.
    fileprivate var known: [Name: [Key]] = [:]
  }

  struct Key {
    let field: Field
    let isPresent: Circuit.Signal
    let inside: Scope
  }

  fileprivate struct Part {
    let set: SelectionSet
    let condition: Circuit.Signal
    /// The variables that its fragment defines for itself.
    var parameters: [Name: Circuit.Signal] = [:]
  }

  /// The work on one object.
  private struct Collection {
    var types: [(type: NamedType, isChosen: Circuit.Signal)] = []
    var pending: [Part]
    var keys = NameIndex()
    var fields: [(field: Field, conditions: [Circuit.Signal], inside: Scope)] = []
    var fragments = NameIndex()
    var spreads: [(isEntered: Circuit.Signal, conditions: [Circuit.Signal])] = []
    /// Whether it has inputs of its own, so that no other object can share it.
    var isParticular = false
  }

  var circuit = Circuit()
  private(set) var hasDeferrals = false
  private(set) var variables: [Name: Circuit.Signal] = [:]
  let plan: SelectionPlan
  /// Whether a deferred fragment may be left for a later part.
  let allowsDeferring: Bool

  var root: Scope {
    let scope = Scope()
    scope.parts = plan.operation.map { [Part(set: $0.definition.selectionSet, condition: .always)] } ?? []
    return scope
  }

  /// The keys that an object of one of these types may have.
  mutating func keys(in scope: Scope, on types: [NamedType]) -> [Key] {
    if types.count == 1, let known = scope.known[types[0].name] { return known }
    var work = Collection(pending: scope.parts, isParticular: types.count > 1)
    var noneYet = Circuit.Signal.always
    for type in types {
      let isThis = type === types.last ? .always : circuit.input()
      work.types.append((type, circuit.both(noneYet, isThis)))
      noneYet = circuit.both(noneYet, !isThis)
    }
    var next = 0
    while next < work.pending.count, !circuit.isSpent {
      let part = work.pending[next]
      next += 1
      circuit.charge(part.set.selections.count)
      for selection in part.set.selections { add(selection, from: part, to: &work) }
    }
    for spread in work.spreads { circuit.define(spread.isEntered, asAnyOf: spread.conditions) }
    let keys = work.fields.map { Key(field: $0.field, isPresent: circuit.any(of: $0.conditions), inside: $0.inside) }
    if !work.isParticular { scope.known[types[0].name] = keys }
    return keys
  }

  private mutating func add(_ selection: Selection, from part: Part, to work: inout Collection) {
    switch selection {
    case .field(let field):
      let condition = condition(field.directives, on: nil, in: part, &work)
      guard condition != .never else { return }
      let position = work.keys.add(field.key) ?? work.fields.count
      if position == work.fields.count { work.fields.append((field, [], Scope())) }
      work.fields[position].conditions.append(condition)
      if let set = field.selectionSet {
        work.fields[position].inside.parts.append(Part(set: set, condition: condition, parameters: part.parameters))
      }
    case .inline(let inline):
      let condition = condition(inline.directives, on: inline.typeCondition?.name, in: part, &work)
      guard condition != .never else { return }
      work.pending.append(Part(set: inline.selectionSet, condition: condition, parameters: part.parameters))
    case .spread(let spread):
      guard let fragment = plan.operation?.fragments.serverFragment(for: spread),
        case let condition = condition(spread.directives, on: fragment.typeCondition.name, in: part, &work),
        condition != .never
      else { return }
      guard fragment.parameters.isEmpty else {
        let parameters = values(given: spread, to: fragment, in: part, &work)
        return work.pending.append(Part(set: fragment.selectionSet, condition: condition, parameters: parameters))
      }
      // A fragment is read once, however many ways lead to it.
      if let known = work.fragments.add(spread.name) { return work.spreads[known].conditions.append(condition) }
      let isEntered = circuit.gate()
      work.spreads.append((isEntered, [condition]))
      work.pending.append(Part(set: fragment.selectionSet, condition: isEntered))
    }
  }

  private mutating func condition(_ directives: [Directive], on type: Name?, in part: Part, _ work: inout Collection)
    -> Circuit.Signal
  {
    var condition = part.condition
    if let type {
      let chosen = work.types.filter { plan.applies(type, to: $0.type) }.map(\.isChosen)
      if chosen.count < work.types.count { condition = circuit.both(condition, circuit.any(of: chosen)) }
    }
    for directive in directives where condition != .never {
      if directive.name == .client { return .never }
      guard directive.name == .skip || directive.name == .include || directive.name == .defer else { continue }
      let isOn = value(of: directive.arguments[.if], in: part)
      if directive.name != .defer {
        condition = circuit.both(condition, directive.name == .include ? isOn : !isOn)
      } else if isOn != .never {
        hasDeferrals = true
        guard allowsDeferring else { continue }
        work.isParticular = true
        let isDelivered = circuit.input()
        condition = circuit.both(condition, circuit.any(of: [!isOn, isDelivered]))
      }
    }
    return condition
  }

  /// The values that one spread gives a fragment's own Boolean variables.
  private mutating func values(
    given spread: FragmentSpread, to fragment: FragmentDefinition, in part: Part, _ work: inout Collection
  )
    -> [Name: Circuit.Signal]
  {
    var values: [Name: Circuit.Signal] = [:]
    for parameter in fragment.parameterDefinitions where parameter.type.name == Name("Boolean") {
      let given = spread.fragmentArguments[parameter.name] ?? parameter.defaultValue
      // A constant would take the keys that it rules out off the list, and so out of the check.
      let gate = circuit.gate()
      let signal = given == nil ? circuit.input() : value(of: given, in: part)
      circuit.define(gate, asAnyOf: [signal])
      values[parameter.name] = gate
      if given == nil { work.isParticular = true }
    }
    return values
  }

  private mutating func value(of argument: Value?, in part: Part) -> Circuit.Signal {
    guard let name = argument?.variable else { return argument?.boolean == false ? .never : .always }
    if let given = part.parameters[name] { return given }
    if let known = plan.variables[name]?.boolean { return known ? .always : .never }
    let signal = variables[name] ?? circuit.input()
    variables[name] = signal
    return signal
  }
}
