import ContractBase

/// Checks that the keys under `@skip`, `@include` and `@defer` fit one choice of the variables, across a whole body.
///
/// `DataChecker` lets each such key be there or not. This goes over the objects that it met.
struct ConditionChecker {
  /// An object of the body, and the types that it may be of, the likeliest first.
  struct Object {
    let value: Value
    let path: [PathStep]
    let types: [NamedType]
  }

  /// That a key is in an object, or isn't.
  struct Fact {
    let object: Object
    let key: PresenceModel.Key
    let member: Value.Member?

    var path: [PathStep] { object.path + [.key(key.field.key)] }
    fileprivate var signal: Circuit.Signal { member == nil ? !key.isPresent : key.isPresent }
  }

  /// A fact that can't hold beside the others, and the one that rules it out, if one alone does.
  struct Conflict {
    let fact: Fact
    let witness: Fact?
  }

  private(set) var conflicts: [Conflict] = []
  /// Whether the work ran out before every fact was judged.
  private(set) var gaveUp = false
  private(set) var hasDeferrals = false
  /// The variables of unknown value that decide any of the keys.
  private(set) var variables: [Name] = []

  /// `objects` must have each parent before its children.
  init(_ objects: [Object], plan: SelectionPlan, allowsDeferring: Bool) {
    var model = PresenceModel(plan: plan, allowsDeferring: allowsDeferring)
    let all = Self.facts(about: objects, in: &model).filter {
      $0.key.field.key != .typename || $0.object.path != objects.first?.path || !plan.excusesRootTypename
    }
    // Keys that are there are the better evidence, so what is blamed is a key that is missing.
    let facts = all.filter { $0.member != nil } + all.filter { $0.member == nil }
    hasDeferrals = model.hasDeferrals
    variables = model.variables.keys.sorted()
    model.circuit.finish()
    gaveUp = model.circuit.isSpent
    guard !gaveUp, !model.circuit.allows(facts.map(\.signal)) else { return }
    for (index, fact) in facts.enumerated() where !gaveUp {
      switch model.circuit.demand(fact.signal, id: index) {
      case .possible: break
      case .impossible(let cause): conflicts.append(Conflict(fact: fact, witness: cause.map { facts[$0] }))
      case .unknown: gaveUp = true
      }
    }
  }

  private static func facts(about objects: [Object], in model: inout PresenceModel) -> [Fact] {
    var facts: [Fact] = []
    var ancestors: [(path: [PathStep], keys: [PresenceModel.Key])] = []
    for object in objects where !model.circuit.isSpent {
      while ancestors.last.map({ $0.path.count >= object.path.count || !object.path.starts(with: $0.path) }) == true {
        ancestors.removeLast()
      }
      // Beneath a key that isn't selected, nothing is.
      let scope = ancestors.last.map { parent in
        parent.keys.first { object.path[parent.path.count] == .key($0.field.key) }?.inside ?? PresenceModel.Scope()
      }
      let keys = model.keys(in: scope ?? model.root, on: object.types)
      ancestors.append((object.path, keys))
      for key in keys {
        let member = object.value.members?.first { $0.key == key.field.key }
        guard member == nil || key.isPresent != .always else { continue }
        // Clients add `__typename` wherever they like.
        if member?.key != .typename { facts.append(Fact(object: object, key: key, member: member)) }
      }
    }
    return facts
  }
}
